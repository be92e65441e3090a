#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "core/video_index.hpp"
#include "media/demuxer.hpp"

namespace keyreel::media {

/// Side data that holds until the next of its kind.
inline constexpr std::array lasting_side_data{AV_PKT_DATA_NEW_EXTRADATA, AV_PKT_DATA_PALETTE};

/// Reads the video's packets by their number in the index. It seeks where that is quicker,
/// checks where it landed, and reads from the start where a format cannot seek exactly.
class PacketReader {
public:
    /// `input` and `index` must outlive the reader.
    PacketReader(const Input& input, const VideoIndex& index);

    /// Makes the key packet of `gop` the next one.
    void go_to(const Gop& gop);

    /// The number of the packet that next() will give.
    [[nodiscard]] std::int32_t position() const { return position_; }

    /// The next packet, valid until the next call. The index must list one.
    /// Throws InputError if the file is no longer as it was indexed.
    [[nodiscard]] AVPacket& next();

private:
    void reopen();
    [[nodiscard]] bool worth_seeking(const Gop& gop) const;
    [[nodiscard]] bool seek(const Gop& from, const Gop& to);
    [[nodiscard]] bool read();
    [[nodiscard]] bool read_as_indexed();

    const Input& input_;
    const VideoIndex& index_;
    std::unique_ptr<Demuxer> demuxer_;
    PacketPtr packet_ = make_packet();
    std::int32_t position_ = 0;
    bool holds_next_ = false;  ///< `packet_` is already the one at `position_`.
    bool can_seek_;
    bool starts_run_ = false;

    /// The latest codec header and palette that the container announced.
    std::map<AVPacketSideDataType, std::vector<std::uint8_t>> announced_;
};

}  // namespace keyreel::media
