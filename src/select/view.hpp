#pragma once

#include <cstdint>
#include <span>

#include "core/appearance.hpp"
#include "core/thumbnail.hpp"

namespace keyreel::select {

/// A frame that was looked at. It stands for the frames up to the next one that was.
struct View {
    std::int64_t frame = 0;
    double start = 0;    ///< In seconds.
    double seconds = 0;  ///< That it stands for.
    std::int64_t frames = 1;
    float sharpness = 0;
    float drift = 0;       ///< How fast its appearance is changing, in distance per second.
    float worth = 1;       ///< Over 0 and up to 1: how much it matters, by the scores if any.
    bool at_hand = false;  ///< Its picture is still in memory, so its still needs no decoding.
    bool flawed = false;   ///< Blank, mid-transition, or a blurred or faded copy of another.
    Appearance appearance;
    Thumbnail thumbnail;

    /// Whether so much after it went unseen that a shot could lie there.
    [[nodiscard]] bool precedes_gap() const { return frames > 1 && seconds > 0.45; }

    /// Whether it shows the same picture as `other`.
    [[nodiscard]] bool repeats(const View& other) const;

    /// Stands for `other` too from now on, with the picture of the better of the two.
    void absorb(const View& other);
};

/// From the start of the first to the end of the last. There is at least one.
[[nodiscard]] double seconds_of(std::span<const View> views);

/// The views of one shot, or of the next part of a long one. Never empty.
struct Take {
    std::span<const View> views;
    bool begins_shot = true;
    bool ends_shot = true;

    /// Whether it is a shot so short as to be a flash or a slip of the edit.
    [[nodiscard]] bool is_flash() const {
        return begins_shot && ends_shot && seconds_of(views) < 0.3;
    }
};

/// A chosen frame.
struct Pick {
    std::int64_t frame = 0;
    double seconds = 0;  ///< Of the video that it stands for.
};

}  // namespace keyreel::select
