#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/video_index.hpp"
#include "output/export.hpp"
#include "output/export_timecode.hpp"

// What the timeline formats have in common. Every position and length is a whole number of the
// timeline's frames, so nothing can drift or leave a gap.

namespace keyreel::output {

/// One media file.
struct Reel {
    std::string name;
    std::string url;
    TimeBase frame_length;  ///< Its own, which the timeline may not share.
    FrameRange frames;      ///< The first is its start timecode, counted from midnight.
    bool drop_frame = false;
};

struct Marker {
    std::int64_t frame = 0;  ///< Within the edit's `source`.
    std::string name;
};

/// A stretch of one reel. It starts on the timeline where the one before it ends.
struct Edit {
    std::size_t reel = 0;
    FrameRange source;  ///< Within the reel's `frames`; never empty.
    FrameRange record;  ///< On the timeline, which starts at zero.
    std::vector<Marker> markers;
};

struct EditList {
    std::string title;
    TimeBase frame_length;
    int audio_tracks = 0;
    std::vector<Reel> reels;
    std::vector<Edit> edits;  ///< At least one.
};

/// Labels the frames of a reel. The timeline's own are labelled like those of its first reel.
[[nodiscard]] inline TimecodeClock clock_of(const Reel& reel, const EditList& list) {
    return {list.frame_length, reel.drop_frame};
}

/// The frame lengths that timecode is defined for, from 23.976 to 60 frames a second.
[[nodiscard]] std::span<const TimeBase> timecode_rates();

/// The one of `offered`, slowest first, that suits a source: the first on which all of the
/// source's frames fall, else the last that keeps every n-th of them, else 30 or 60 a second.
[[nodiscard]] TimeBase choose_rate(TimeBase source, std::span<const TimeBase> offered);

/// Lays `clips` end to end at `frame_length`. `source` and `index` describe one opened video.
[[nodiscard]] EditList make_edit_list(const Source& source, const VideoIndex& index,
                                      std::span<const FrameRange> clips,
                                      std::span<const Keyframe> keyframes, TimeBase frame_length);

/// The summary's skim, or else its events or shots, at one of the `offered` rates. If none is
/// offered, a constant rate stays as it is. Throws InputError.
[[nodiscard]] EditList make_edit_list(const Summary& summary, const ExportContext& context,
                                      std::span<const TimeBase> offered);

}  // namespace keyreel::output
