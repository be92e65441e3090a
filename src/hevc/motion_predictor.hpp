#pragma once

#include <optional>
#include <span>

#include "hevc/motion_map.hpp"

namespace keyreel::hevc {

/// Derives the motion of a slice's inter units from their neighbours in space and time
/// (clause 8.5.3.2). Lists of candidates are built only as far as the one that is chosen.
class MotionPredictor {
public:
    MotionPredictor(const Sps& sps, const Slice& slice, const MotionMap& map);

    [[nodiscard]] UnitMotion derive(const PredictionUnit& unit) const;

private:
    struct Area {
        int x;
        int y;
        int width;
        int height;
    };
    class Candidates;
    using Neighbours = std::span<const UnitMotion* const>;
    using Vector = std::optional<MotionVector>;

    [[nodiscard]] UnitMotion merge(const PredictionUnit& unit) const;
    /// These three return true once the chosen candidate has been added.
    bool add_spatial(Area area, PredictionUnit::Twin twin, Candidates& candidates) const;
    bool add_temporal(Area area, Candidates& candidates) const;
    bool add_combined(Candidates& candidates) const;

    [[nodiscard]] MotionVector predict(Area area, int list, Reference target, int choice) const;
    [[nodiscard]] Vector first_to(Reference target, Neighbours neighbours, int list) const;
    [[nodiscard]] Vector first_scaled(Reference target, Neighbours neighbours, int list) const;

    [[nodiscard]] Vector temporal(Area area, int list, Reference target) const;
    [[nodiscard]] Vector collocated(int x, int y, int list, Reference target) const;

    [[nodiscard]] Reference reference(const UnitMotion& motion, int list) const {
        return slice_.lists[list][motion.entries[list]];
    }

    const Sps& sps_;
    const Slice& slice_;
    const MotionMap& map_;
    int log2_merge_region_;
    bool two_lists_;
    bool looks_only_back_ = true;
    /// Null if there are no temporal candidates.
    const MotionField* field_ = nullptr;
};

}  // namespace keyreel::hevc
