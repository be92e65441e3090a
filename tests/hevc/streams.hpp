#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "hevc/reader.hpp"

namespace keyreel::hevc {

using Buffer = std::vector<std::uint8_t>;
/// Access units with start codes, in decoding order.
using Stream = std::vector<Buffer>;

inline void append(Buffer& to, std::span<const std::uint8_t> more) {
    to.insert(to.end(), more.begin(), more.end());
}

inline Buffer joined(const Stream& stream) {
    Buffer all;
    for (const Buffer& unit : stream) append(all, unit);
    return all;
}

/// Each access unit's tag is its index.
std::vector<Picture> read_pictures(const Stream& stream, const ReaderOptions& options = {},
                                   const Buffer& extradata = {});

/// Expects that every CTU was read, and that their bits add up to the slice data's.
void expect_whole(const Picture& picture);

/// Whether the two have the same CTUs and motion.
bool same_content(const Picture& one, const Picture& other);

/// What the ffmpeg program writes for `input`. Throws if it finds any fault.
Buffer run_ffmpeg(const std::filesystem::path& input, const std::string& output_options);

/// The luma planes that the ffmpeg program decodes, in display order.
Buffer decode_luma(const Stream& stream);

}  // namespace keyreel::hevc
