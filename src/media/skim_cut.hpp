#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <string>
#include <vector>

#include "keyreel/summary.hpp"
#include "media/audio_packets.hpp"
#include "media/part.hpp"
#include "media/video.hpp"

namespace keyreel::media {

/// Frames that follow one another in one file, and their place among other pieces.
struct Piece {
    const Part* part = nullptr;
    FrameRange frames;          ///< In the whole recording.
    std::int64_t position = 0;  ///< The number of frames in the pieces before.
    Flicks from = 0;            ///< Its start, on the part's clock.
    Flicks to = 0;              ///< Its end, likewise.
    Flicks at = 0;              ///< The length of the pieces before.
};

/// Joins those of the ascending `ranges` that touch, and splits them where a file ends.
[[nodiscard]] std::vector<Piece> cut_into_pieces(const Video& video,
                                                 const std::vector<FrameRange>& ranges);

/// What goes where in a skim.
struct Cut {
    /// Throws OptionError if the clips overlap or hold no frame, or the track isn't there.
    /// `source` must outlive the cut.
    Cut(const Video& source, const Skim& skim);

    /// Throws OptionError, naming the clip that holds `frame`.
    [[noreturn]] void refuse(std::int64_t frame, const std::string& cause) const;

    const Video& video;
    std::optional<int> track;
    std::vector<FrameRange> clips;
    std::vector<Piece> pieces;  ///< At least one.
    AVRational base{};
    std::vector<std::int64_t>
        stamps;  ///< When each frame of the skim starts, then its end. Rising.
};

/// Gives the pictures of a cut their decoding times: their display times, sorted and held back.
/// MP4 takes a track's length from those, so they span exactly the cut, at any frame rate.
class DecodingClock {
public:
    /// At most `delay` pictures ever wait for an earlier one. `cut` must outlive the clock.
    DecodingClock(const Cut& cut, int delay) : stamps_(cut.stamps), delay_(delay) {}

    /// Takes each picture in decoding order. Hidden ones have negative display times.
    void stamp(AVPacket& picture);

private:
    const std::vector<std::int64_t>& stamps_;
    int delay_;
    std::int64_t shown_ = 0;
    std::priority_queue<std::int64_t, std::vector<std::int64_t>, std::greater<>> waiting_;
};

}  // namespace keyreel::media
