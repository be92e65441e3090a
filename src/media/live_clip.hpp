#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "media/frame.hpp"
#include "media/live_packet.hpp"

namespace keyreel::media {

/// Copies a live stream's pictures into a file, with its sound as AAC. Every member throws
/// OutputError.
class LiveClip {
public:
    /// The clip will begin with `key`. `like` is a decoded frame of it, and at most
    /// `reorder_depth` of its pictures wait for an earlier one.
    LiveClip(const std::filesystem::path& file, const LivePacket& key, const Frame& like,
             int reorder_depth);
    ~LiveClip();

    /// Takes packets in the order read. Leaves out what shows before the key frame.
    void write(const LivePacket& packet);

    /// Completes the file, which is not playable before.
    void finish();

    /// ".mp4", unless players don't expect the codec there.
    [[nodiscard]] std::string extension() const;

    /// The finished file would be no larger.
    [[nodiscard]] std::int64_t bytes() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace keyreel::media
