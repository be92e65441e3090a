#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "keyreel/time.hpp"

// Times count from the first displayed frame. Frames count from zero in display order.

namespace keyreel {

/// Frames from `first` up to, but not including, `end`.
struct FrameRange {
    std::int64_t first = 0;
    std::int64_t end = 0;

    [[nodiscard]] std::int64_t size() const { return end - first; }
    [[nodiscard]] bool empty() const { return end <= first; }
    [[nodiscard]] bool contains(std::int64_t frame) const { return frame >= first && frame < end; }

    friend bool operator==(FrameRange, FrameRange) = default;
};

struct FrameRate {
    TimeBase frame_length{1, 25};  ///< In seconds. At a variable rate, the usual one.
    bool variable = false;         ///< Frames don't start at multiples of that length.
};

/// One file of a recording that was joined from several.
struct SourcePart {
    std::string path;
    std::string fingerprint;
    TimeRange time;  ///< Where it lies in the whole.
    FrameRange frames;
    std::optional<std::string> timecode;
};

/// The video that a summary describes, whole even when only a part was analysed.
struct Source {
    std::string path;  ///< As the user named it; a URL has its password removed.
    Time duration;
    int width = 0;  ///< As displayed, after rotation and pixel aspect.
    int height = 0;
    std::int64_t frames = 0;
    std::string codec;
    std::string fingerprint;                 ///< From the size and samples of the content.
    std::optional<std::string> recorded_at;  ///< Wall-clock start, ISO 8601, if the file has one.
    FrameRate rate;
    std::optional<std::string>
        timecode;  ///< Of the first frame: "01:00:00:00", or ";" if drop-frame.
    int audio_tracks = 0;
    std::vector<SourcePart> parts;  ///< Empty for a lone file. Else `path` is that of the first.
};

struct Keyframe {
    Time time;
    std::int64_t frame = 0;
    double score = 0;   ///< 0 to 1: the time that it stands for, against the key frame with most.
    std::string image;  ///< Relative to the summary's folder; empty when no still was written.
};

/// How a shot begins. The first shot begins with a cut.
enum class Transition : std::uint8_t { cut, fade, dissolve };

/// Shots tile the analysed range. A gradual transition is split at its middle.
struct Shot {
    TimeRange time;
    FrameRange frames;
    Transition transition = Transition::cut;
    std::optional<FrameRange> blend;  ///< The mixed frames of the fade or dissolve into this shot.
};

/// A stretch in which something moves, with its lead-in and lead-out.
struct Event {
    TimeRange time;
    FrameRange frames;
    Keyframe keyframe;  ///< Shows it best. Its score is the share of the picture that moves.
};

/// How much each stretch of the video matters. Score i, from 0 to 1, covers the `step` seconds
/// from i × `step` on. It is 0 outside the analysed range.
struct Importance {
    double step = 1;
    std::vector<double> scores;
};

/// A short version of the video.
struct Skim {
    /// In order and apart. A clip holds the frames that start within it.
    std::vector<TimeRange> clips;
    bool copy = false;               ///< Cut on key frames and copied, without loss.
    std::optional<int> audio_track;  ///< From 1. Absent: the file's default track.
    std::string file;                ///< Relative to the summary's folder; empty if not written.
    Time duration;                   ///< Of all clips together.
};

/// What keyreel found in one video. Sections that were not computed are absent.
struct Summary {
    Source source;
    std::string method = "auto";
    std::optional<std::vector<Keyframe>> keyframes;  ///< In time order.
    std::optional<std::vector<Shot>> shots;
    std::optional<std::vector<Event>> events;  ///< In order and apart.
    std::optional<Importance> importance;
    std::optional<Skim> skim;
    std::int64_t decoded_frames = 0;  ///< Pictures decoded; one decoded twice counts twice.
    std::vector<TimeRange> lost;      ///< Video that is damaged or missing; each has a warning.
    std::vector<std::string> warnings;
};

}  // namespace keyreel
