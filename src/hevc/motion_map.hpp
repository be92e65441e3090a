#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "hevc/prediction_unit.hpp"

namespace keyreel::hevc {

/// The final motion of a prediction unit. For a list that isn't used: entry -1, and no vector.
struct UnitMotion {
    std::array<MotionVector, 2> vectors{};
    std::array<std::int16_t, 2> entries{-1, -1};

    [[nodiscard]] bool uses(int list) const { return entries[list] >= 0; }

    friend bool operator==(const UnitMotion&, const UnitMotion&) = default;
};

/// The motion derived so far in a picture, by place.
///
/// Units are numbered in coding order, and each writes its number only along its right and lower
/// sides, where later units look. So one comparison rules out all that clause 6.4.2 does: places
/// outside the picture, the slice or the tile, intra ones, and those not yet coded.
class MotionMap {
public:
    void start_picture(int width, int height) {
        stride_ = width / cell + 2;
        numbers_.assign(stride_ * (height / cell + 2), 0);
        motion_.assign(1, {});
    }

    /// Hides all that has been added.
    void start_region() { first_visible_ = motion_.size(); }

    void add(const PredictionUnit& unit, const UnitMotion& motion) {
        const auto number = static_cast<std::uint32_t>(motion_.size());
        motion_.push_back(motion);
        std::uint32_t* const corner =
            &numbers_[index(unit.x + unit.width - 1, unit.y + unit.height - 1)];
        for (int left = 0; left < unit.width / cell; ++left) corner[-left] = number;
        for (int up = 1; up < unit.height / cell; ++up) corner[-up * stride_] = number;
    }

    /// At a sample that touches the unit being derived, or null. Valid until the next `add`.
    [[nodiscard]] const UnitMotion* at(int x, int y) const {
        const std::uint32_t number = numbers_[index(x, y)];
        return number >= first_visible_ ? &motion_[number] : nullptr;
    }

private:
    static constexpr int cell = 4;

    /// There is a border of one cell.
    [[nodiscard]] std::ptrdiff_t index(int x, int y) const {
        return ((y >> 2) + 1) * stride_ + (x >> 2) + 1;
    }

    std::ptrdiff_t stride_ = 0;
    std::vector<std::uint32_t> numbers_;
    std::vector<UnitMotion> motion_;
    std::size_t first_visible_ = 1;
};

}  // namespace keyreel::hevc
