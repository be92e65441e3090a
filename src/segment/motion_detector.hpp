#pragma once

#include <array>
#include <limits>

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

    /// What a blob's cells did before. The counts are of cells.
    struct BlobPast {
        double last_moved = never;
        int known = 0;    ///< As part of an object.
        int stirred = 0;  ///< Since it last moved.
        int in_zone = 0;
        int stirred_in_zone = 0;
    };

    void start_from(const MotionPicture& picture);
    [[nodiscard]] Motion start_anew(const MotionPicture& picture);
    [[nodiscard]] bool is_explained(const MotionPicture& picture) const;
    [[nodiscard]] Plane unsettled() const;
    void relight(const MotionPicture& picture);
    void mark_cells();
    [[nodiscard]] bool note_stirring(Blob blob);
    [[nodiscard]] BlobPast past_of(Blob blob) const;
    void follow(Blob blob, const MotionPicture& picture, Motion& motion);
    void note_departures(const Plane& covered_before, Motion& motion);

    MotionZone zone_;
    int least_cells_;
    int least_in_zone_;      ///< Less, where the zone is too small to hold that many.
    double before_ = never;  ///< The time of the picture before.
    double now_ = never;

    Background background_;
    std::array<ToneCurve, 3> light_;
    float light_shift_ = 0;  ///< How far the light is from the background's, in levels.
    bool light_is_steady_ = true;
    int least_step_ = 0;
    MotionPicture::Colours relit_{};
    MotionPicture::Colours last_relit_{};
    Plane last_luma_{};  ///< As it came.

    Plane foreground_{};
    Plane changed_{};  ///< Since the picture before.
    Plane covered_{};  ///< By an object.
    MotionPicture::Grid<double> foreground_at_{};
    MotionPicture::Grid<double> appeared_at_{};  ///< In the foreground, after long not being so.
    MotionPicture::Grid<double> stirred_at_{};
    MotionPicture::Grid<double> moved_at_{};  ///< For a covered cell: when its object last moved.
};

}  // namespace keyreel::segment
