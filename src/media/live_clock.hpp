#pragma once

#include <cstdint>
#include <optional>

#include "keyreel/watch.hpp"

namespace keyreel::media {

/// Gives the pictures of one connection times that start at 0 and run on whatever their
/// timestamps do, and ties those to the wall clock. All numbers are seconds.
///
/// A source is taken to be live while it keeps its reader waiting for about as long as its video
/// lasts. One that is faster is a recording, and only its timestamps count.
class LiveClock {
public:
    enum class Timing : std::uint8_t {
        stamps,
        rate,     ///< There are none: frames take their stated time, unless they come slower.
        arrival,  ///< There are none, and no rate either.
    };

    struct Picture {
        std::optional<double> stamp;
        double duration = 0;
        bool shows_last = true;  ///< Known to show after all that came before it.
        double listened = 0;     ///< Spent waiting for data, since the connection opened.
        WallTime arrived;
        bool key = true;
    };

    struct Place {
        double seconds = 0;
        double hole = 0;  ///< Without video, just before.
    };

    LiveClock(Timing timing, bool surely_live, WallTime opened)
        : timing_(timing), surely_live_(surely_live), origin_(opened) {}

    /// Takes pictures in decoding order.
    [[nodiscard]] Place place(const Picture& picture);

    /// Absent for sound that is nowhere near the pictures.
    [[nodiscard]] std::optional<double> place_sound(double stamp) const;

    /// When second 0 was. For a live source it follows the drift of the camera's clock.
    [[nodiscard]] WallTime origin() const { return origin_; }

private:
    /// A few seconds of video, over which its pace is judged.
    struct Stretch {
        double first = 0;
        double listened = 0;
        WallTime origin = WallTime::max();  ///< By the picture that was delayed least.
    };

    [[nodiscard]] double time_of(const Picture& picture, double latest);
    [[nodiscard]] bool seems_live(double latest) const;
    void follow_wall_clock(const Picture& picture, double latest);

    Timing timing_;
    bool surely_live_;
    WallTime origin_;
    std::optional<double> latest_;
    std::optional<double> shift_;  ///< From a stamp to its time.
    double last_advance_ = 0;
    double listened_ = 0;
    Stretch stretch_;
    bool last_stretch_was_live_ = false;
};

/// `origin` plus `seconds`.
[[nodiscard]] WallTime wall_time(WallTime origin, double seconds);

[[nodiscard]] WallTime wall_time_now();

}  // namespace keyreel::media
