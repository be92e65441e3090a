#include "hevc/motion_predictor.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace keyreel::hevc {
namespace {

/// A vector that spans `distance`, stretched to reach `target`.
MotionVector scaled(MotionVector vector, int distance, Reference target) {
    if (target.long_term || distance == target.distance) return vector;
    const int from = std::clamp(distance, -128, 127);
    const int to = std::clamp<int>(target.distance, -128, 127);
    const int inverse = (16384 + std::abs(from) / 2) / from;
    const int factor = std::clamp((to * inverse + 32) >> 6, -4096, 4095);
    const auto scale = [factor](int value) {
        const int product = factor * value;
        const int rounded = (product + (product < 0 ? 128 : 127)) >> 8;
        return static_cast<std::int16_t>(std::clamp(rounded, -32768, 32767));
    };
    return {scale(vector.x), scale(vector.y)};
}

}  // namespace

/// A list of merge candidates.
class MotionPredictor::Candidates {
public:
    explicit Candidates(int chosen) : chosen_(chosen) {}

    /// True if it is the chosen one.
    bool add(const UnitMotion& motion) {
        all_[size_] = motion;
        return size_++ == chosen_;
    }

    [[nodiscard]] int size() const { return size_; }
    [[nodiscard]] const UnitMotion& operator[](int index) const { return all_[index]; }

private:
    std::array<UnitMotion, 5> all_;
    int size_ = 0;
    int chosen_;
};

MotionPredictor::MotionPredictor(const Sps& sps, const Slice& slice, const MotionMap& map)
    : sps_(sps),
      slice_(slice),
      map_(map),
      log2_merge_region_(slice.pps->log2_merge_region),
      two_lists_(slice.header.type == SliceType::b) {
    for (const std::vector<Reference>& list : slice.lists) {
        for (const Reference other : list) looks_only_back_ &= other.distance > 0;
    }
    if (slice.collocated && !slice.collocated->entries.empty()) field_ = slice.collocated.get();
}

UnitMotion MotionPredictor::derive(const PredictionUnit& unit) const {
    if (unit.merged) {
        UnitMotion motion = merge(unit);
        if (unit.is_smallest() && motion.uses(0)) {
            motion.entries[1] = -1;
            motion.vectors[1] = {};
        }
        return motion;
    }
    UnitMotion motion{.entries = unit.entries};
    for (int list = 0; list < 2; ++list) {
        if (!motion.uses(list)) continue;
        const MotionVector predicted = predict({unit.x, unit.y, unit.width, unit.height}, list,
                                               reference(motion, list), unit.predictors[list]);
        // The sum is meant to wrap.
        motion.vectors[list] = {static_cast<std::int16_t>(predicted.x + unit.differences[list].x),
                                static_cast<std::int16_t>(predicted.y + unit.differences[list].y)};
    }
    return motion;
}

UnitMotion MotionPredictor::merge(const PredictionUnit& unit) const {
    // With merge regions, the units of an 8x8 part share the whole part's candidates.
    const bool shared = log2_merge_region_ > 2 && sps_.log2_ctu - unit.depth == 3;
    const Area area = shared ? Area{unit.x & ~7, unit.y & ~7, 8, 8}
                             : Area{unit.x, unit.y, unit.width, unit.height};
    Candidates candidates(unit.merge_index);
    if (add_spatial(area, shared ? PredictionUnit::Twin::none : unit.twin, candidates) ||
        add_temporal(area, candidates) || add_combined(candidates)) {
        return candidates[unit.merge_index];
    }

    // The rest stand still, with each reference in turn.
    const auto& [first, second] = slice_.lists;
    const auto entries = std::ssize(two_lists_ && second.size() < first.size() ? second : first);
    const int turn = unit.merge_index - candidates.size();
    const auto entry = static_cast<std::int16_t>(turn < entries ? turn : 0);
    return {.entries = {entry, two_lists_ ? entry : std::int16_t{-1}}};
}

bool MotionPredictor::add_spatial(Area area, PredictionUnit::Twin twin,
                                  Candidates& candidates) const {
    const auto at = [&](int x, int y) {
        const bool same_region = ((x ^ area.x) | (y ^ area.y)) >> log2_merge_region_ == 0;
        return same_region ? nullptr : map_.at(x, y);
    };
    const auto add = [&](const UnitMotion* motion, auto... unless_like) {
        return motion && !((unless_like && *unless_like == *motion) || ...) &&
               candidates.add(*motion);
    };
    const int right = area.x + area.width;
    const int bottom = area.y + area.height;

    const UnitMotion* left =
        twin == PredictionUnit::Twin::left ? nullptr : at(area.x - 1, bottom - 1);
    if (add(left)) return true;
    const UnitMotion* above =
        twin == PredictionUnit::Twin::above ? nullptr : at(right - 1, area.y - 1);
    return add(above, left) || add(at(right, area.y - 1), above) ||
           add(at(area.x - 1, bottom), left) ||
           (candidates.size() < 4 && add(at(area.x - 1, area.y - 1), left, above));
}

bool MotionPredictor::add_temporal(Area area, Candidates& candidates) const {
    UnitMotion motion;
    for (int list = 0; list < (two_lists_ ? 2 : 1); ++list) {
        if (const Vector vector = temporal(area, list, slice_.lists[list][0])) {
            motion.vectors[list] = *vector;
            motion.entries[list] = 0;
        }
    }
    return (motion.uses(0) || motion.uses(1)) && candidates.add(motion);
}

/// Pairs the first list's motion of one candidate with the second list's of another.
bool MotionPredictor::add_combined(Candidates& candidates) const {
    const auto add = [&](const UnitMotion& first, const UnitMotion& second) {
        if (!first.uses(0) || !second.uses(1)) return false;
        const bool same = reference(first, 0).distance == reference(second, 1).distance &&
                          first.vectors[0] == second.vectors[1];
        return !same && candidates.add({{first.vectors[0], second.vectors[1]},
                                        {first.entries[0], second.entries[1]}});
    };
    const int originals = candidates.size();
    for (int later = 1; later < originals; ++later) {
        for (int earlier = 0; earlier < later; ++earlier) {
            if (add(candidates[earlier], candidates[later]) ||
                add(candidates[later], candidates[earlier])) {
                return true;
            }
        }
    }
    return false;
}

MotionVector MotionPredictor::predict(Area area, int list, Reference target, int choice) const {
    const int right = area.x + area.width;
    const int bottom = area.y + area.height;
    const std::array beside{map_.at(area.x - 1, bottom), map_.at(area.x - 1, bottom - 1)};
    Vector first = first_to(target, beside, list);
    if (!first) first = first_scaled(target, beside, list);
    if (first && choice == 0) return *first;

    const std::array above{map_.at(right, area.y - 1), map_.at(right - 1, area.y - 1),
                           map_.at(area.x - 1, area.y - 1)};
    Vector second = first_to(target, above, list);
    if (!beside[0] && !beside[1]) first = std::exchange(second, first_scaled(target, above, list));
    if (second == first) second.reset();

    for (const Vector& vector : {first, second}) {
        if (vector && choice-- == 0) return *vector;
    }
    return choice == 0 ? temporal(area, list, target).value_or(MotionVector{}) : MotionVector{};
}

/// The first of the neighbours' vectors that points to `target`.
MotionPredictor::Vector MotionPredictor::first_to(Reference target, Neighbours neighbours,
                                                  int list) const {
    for (const UnitMotion* motion : neighbours) {
        for (const int from : {list, 1 - list}) {
            if (motion && motion->uses(from) &&
                reference(*motion, from).distance == target.distance) {
                return motion->vectors[from];
            }
        }
    }
    return {};
}

/// The first of the neighbours' vectors that can be stretched to `target`.
MotionPredictor::Vector MotionPredictor::first_scaled(Reference target, Neighbours neighbours,
                                                      int list) const {
    for (const UnitMotion* motion : neighbours) {
        for (const int from : {list, 1 - list}) {
            if (motion && motion->uses(from) &&
                reference(*motion, from).long_term == target.long_term) {
                return scaled(motion->vectors[from], reference(*motion, from).distance, target);
            }
        }
    }
    return {};
}

MotionPredictor::Vector MotionPredictor::temporal(Area area, int list, Reference target) const {
    if (field_ == nullptr) return {};
    const int right = area.x + area.width;
    const int bottom = area.y + area.height;
    if (right < sps_.width && bottom < sps_.height &&
        bottom >> sps_.log2_ctu == area.y >> sps_.log2_ctu) {
        if (const Vector vector = collocated(right, bottom, list, target)) return vector;
    }
    return collocated(area.x + area.width / 2, area.y + area.height / 2, list, target);
}

MotionPredictor::Vector MotionPredictor::collocated(int x, int y, int list,
                                                    Reference target) const {
    const MotionField::Entry& entry =
        field_->entries[(y >> MotionField::log2_block) * MotionField::blocks(sps_.width) +
                        (x >> MotionField::log2_block)];
    int from = looks_only_back_ ? list : 1 - slice_.header.collocated_list;
    if (entry.distances[from] == 0) from = 1 - from;
    if (entry.distances[from] == 0 || entry.long_term[from] != target.long_term) return {};
    return scaled(entry.vectors[from], entry.distances[from], target);
}

}  // namespace keyreel::hevc
