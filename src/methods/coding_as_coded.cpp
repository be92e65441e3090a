#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "features/coding.hpp"
#include "hevc/reader.hpp"
#include "media/coded_stream.hpp"
#include "methods/coding.hpp"

namespace keyreel::methods {
namespace {

/// Learns by how much a stream's order count rises from frame to frame. Most encoders take 1.
class OrderCountStep {
public:
    /// Call it for each picture that shows a frame, in decoding order.
    int see(const hevc::Picture& picture, std::int64_t frame) {
        const std::int64_t counts =
            picture.order_count - std::exchange(count_, picture.order_count);
        const std::int64_t frames = frame - std::exchange(frame_, frame);
        // The count may start anew at an I picture.
        const bool comparable =
            std::exchange(has_seen_, true) && picture.type != hevc::SliceType::i;
        if (comparable && frames != 0 && counts % frames == 0 && counts / frames > 0) {
            // Frames that are lost or hidden make a step look longer.
            step_ = std::min(step_.value_or(INT16_MAX), counts / frames);
        }
        return static_cast<int>(step_.value_or(1));
    }

private:
    bool has_seen_ = false;
    std::int64_t count_ = 0;
    std::int64_t frame_ = 0;
    std::optional<std::int64_t> step_;
};

/// Reads a video's files one after the other into one table.
class StreamMeter {
public:
    explicit StreamMeter(media::Video& video)
        : video_(video),
          index_(video.index()),
          table_(index_, video.selection()),
          progress_(video.run(), "measuring"),
          is_met_(video.selection().size()) {}

    /// `frames` lie in one file. False if none of them can be read.
    /// Throws hevc::Unsupported.
    bool read(FrameRange frames) {
        media::CodedStream stream(video_, frames);
        turn_ = stream.turn();
        step_ = {};
        first_frame_ = index_.gop_of(frames.first).frames.first;
        const std::int64_t rows_before = rows_;

        const int workers = video_.threads() > 1 ? video_.threads() : 0;
        hevc::Reader reader(
            stream.header(), {.threads = workers},
            [this](const hevc::Picture& picture) { return [this, picture] { take(picture); }; });
        while (const auto packet = stream.next()) {
            if (!packet->new_header.empty()) reader.set_extradata(packet->new_header);
            if (index_.packets[packet->number].broken) note_damage(packet->number);
            reader.push(packet->bytes, packet->number);
            progress_.update(static_cast<double>(rows_) / static_cast<double>(is_met_.size()));
        }
        reader.finish();
        return rows_ > rows_before;
    }

    [[nodiscard]] FeatureTable finish() && {
        for (std::int64_t frame = video_.selection().first; const bool is_met : is_met_) {
            if (!is_met) damage_.push_back({frame, frame + 1});
            ++frame;
        }
        video_.note_read_as_coded(damage_);
        return std::move(table_).finish();
    }

private:
    void take(const hevc::Picture& picture) {
        const auto packet = static_cast<std::int32_t>(picture.tag);
        const std::int64_t frame = index_.packets[packet].frame;
        const bool is_harmed =
            picture.damaged || picture.lacks_reference || picture.motion_in_doubt;
        if (picture.shown && is_harmed) note_damage(packet);
        // The second of two fields adds nothing.
        if (frame == PacketInfo::no_frame || std::exchange(last_frame_, frame) == frame) return;
        const bool is_selected = video_.selection().contains(frame);
        if (is_selected) is_met_[frame - video_.selection().first] = true;
        if (picture.unreadable()) return;
        const int step = step_.see(picture, frame);
        if (!is_selected) return;
        table_.set(frame, features::describe_coding(picture, {turn_, step}));
        ++rows_;
    }

    /// Counts what a decoder would lose: also the frames predicted from the packet.
    void note_damage(std::int32_t packet) {
        const FrameRange frames = index_.frames_lost_with(packet, first_frame_);
        if (!frames.empty()) damage_.push_back(frames);
    }

    media::Video& video_;
    const VideoIndex& index_;
    features::CodingTable table_;
    Progress progress_;
    std::vector<bool> is_met_;  ///< For each row: whether its packet held a picture.
    std::int64_t rows_ = 0;
    std::int64_t last_frame_ = PacketInfo::no_frame;
    std::vector<FrameRange> damage_;

    // Of the file being read.
    Turn turn_;
    OrderCountStep step_;
    std::int64_t first_frame_ = 0;
};

}  // namespace

std::optional<FeatureTable> read_as_coded(media::Video& video) {
    if (!video.is_coded_in("hevc")) return std::nullopt;
    StreamMeter meter(video);
    try {
        for (const FrameRange frames : video.selection_by_part()) {
            if (!meter.read(frames)) return std::nullopt;
        }
    } catch (const hevc::Unsupported&) {
        return std::nullopt;
    }
    return std::move(meter).finish();
}

}  // namespace keyreel::methods
