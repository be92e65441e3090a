#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "keyreel/summary.hpp"
#include "media/demuxer.hpp"
#include "media/ffmpeg.hpp"
#include "media/part.hpp"

namespace keyreel::media {

/// Sound is timed in flicks: the usual sample rates, frame rates and container clocks are all a
/// whole number of them.
using Flicks = std::int64_t;
inline constexpr Flicks flicks_per_second = 705'600'000;
inline constexpr AVRational flick{1, flicks_per_second};

struct FlickRange {
    Flicks start = 0;
    Flicks end = 0;
};

[[nodiscard]] inline Flicks to_flicks(Time time) {
    return av_rescale_q(time.ticks, {time.base.num, time.base.den}, flick);
}

/// Throws OptionError unless some part of `source` has that track.
void check_track(const Source& source, std::optional<int> track);

/// Reads one sound track of a part, forwards only. Packets are timed in flicks from the part's
/// first frame, also where the file's timestamps jump back.
class AudioPackets {
public:
    /// `track` counts from 1. Without one, it is the default of those that can be decoded.
    /// `part` must outlive the reader. Reading throws Cancelled once `stop` asks for it.
    AudioPackets(const Part& part, std::optional<int> track, std::stop_token stop);

    /// Null if the part lacks the track, which then has no packets.
    [[nodiscard]] const AVCodecParameters* parameters() const { return parameters_.get(); }

    /// The next packet, which stays the next until pop(). Null at the end.
    [[nodiscard]] const AVPacket* peek();
    void pop() { holds_next_ = false; }

    /// Passes over the packets that end by `time`. False if there were none.
    bool skip_to(Flicks time);

    /// Whether the container has shown damage anywhere, to this reader or to the index.
    [[nodiscard]] bool met_damage() const { return met_damage_ || !part_.index.lost.empty(); }

private:
    /// A stretch of the file over which timestamps run on.
    struct Epoch {
        std::int64_t offset;  ///< Of its first key packet in the file.
        Flicks start;
        Flicks shift;  ///< Turns its timestamps into times.
    };

    void find_epochs();
    void seek_before(Flicks time, Flicks now);
    [[nodiscard]] bool seek(const Gop& gop);
    [[nodiscard]] bool set_time(AVPacket& packet);
    [[nodiscard]] Flicks place(Flicks stamp) const;
    [[nodiscard]] bool is_near_its_pictures(Flicks time) const;
    [[nodiscard]] bool is_broadcast() const;

    const Part& part_;
    std::stop_token stop_;
    std::unique_ptr<Demuxer> demuxer_;
    ParametersPtr parameters_;
    int stream_ = -1;
    std::vector<Epoch> epochs_;

    PacketPtr packet_ = make_packet();
    bool holds_next_ = false;
    bool met_damage_ = false;
    bool after_seek_ = false;  ///< No timestamp has been read since.
    std::int64_t offset_ = 0;  ///< In the file, of the last packet that told it.
    Flicks last_start_ = 0;
    Flicks last_length_ = 0;
};

}  // namespace keyreel::media
