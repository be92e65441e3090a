#pragma once

#include <array>
#include <limits>
#include <optional>

#include "core/motion_picture.hpp"
#include "segment/motion_background.hpp"
#include "segment/motion_blobs.hpp"
#include "segment/motion_light.hpp"

namespace keyreel::segment {

/// What one picture shows within the zone. Times are in seconds.
struct Motion {
    static constexpr double none = std::numeric_limits<double>::infinity();

    bool moves = false;
    bool beyond_doubt = false;    ///< No second step is needed to tell it from a change of light.
    double share = 0;             ///< Of the picture that the moving objects cover.
    double merit = 0;             ///< How well it shows them.
    double last_moved = none;     ///< When one of them moved before: the earliest such time.
    double resting_since = none;  ///< The same for objects that stand still, and may move on.
};

/// Finds the objects in each picture by background subtraction, and tells by frame differencing
/// which of them move.
class MotionDetector {
public:
    /// `least_size` is a share of the picture.
    MotionDetector(const MotionZone& zone, double least_size);

    [[nodiscard]] Motion look(const MotionPicture& picture, double seconds);

private:
    using Plane = MotionPicture::Plane;
    static constexpr double never = -std::numeric_limits<double>::infinity();

    void start_from(const MotionPicture& picture);
    [[nodiscard]] Motion start_anew(const MotionPicture& picture);
    void mark_cells();
    void follow(Blob blob, const MotionPicture& picture, Motion& motion);
    void note_departures(const Plane& covered_before, Motion& motion);

    MotionZone zone_;
    int least_cells_;
    int least_in_zone_;  ///< Less, where the zone is too small to hold that many.
    std::optional<double> last_seconds_;
    double now_ = 0;

    Background background_;
    std::array<ToneCurve, 3> light_;
    bool light_is_steady_ = true;
    int least_step_ = 0;
    MotionPicture::Colours relit_{};
    Plane last_luma_{};

    /// Each cell as it was when it last changed. Against that, the slowest motion adds up.
    MotionPicture::Colours settled_{};
    Plane foreground_{};
    Plane changed_{};
    Plane covered_{};  ///< By an object.
    MotionPicture::Grid<double> changed_at_{};
    MotionPicture::Grid<double> moved_at_{};  ///< For a covered cell: when its object last moved.
};

}  // namespace keyreel::segment
