#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "keyreel/image.hpp"

// The handcrafted measures of pictures that docs/visual.md defines.

namespace keyreel::vision {

/// Pictures are measured with their longer side at most this many pixels.
inline constexpr int measured_side = 500;

inline constexpr std::size_t level_bins = 8;
inline constexpr std::size_t ratio_bins = 5;

/// Histograms of red, green, blue, grey, saturation and the max-by-mean ratio. Each sums to one.
using Colours = std::array<float, (5 * level_bins) + ratio_bins>;

/// How a picture differs from an earlier one.
struct Motion {
    float difference = 0;  ///< Mean absolute, in grey levels.
    float flow = 0;        ///< The mean length of the flow vectors, as a share of the diagonal.
    float deviation = 0;   ///< Of their angles, in degrees.
};

struct Sight {
    Colours colours{};
    int faces = 0;
    float face_area = 0;           ///< The mean of their boxes, as a share of the picture's.
    std::optional<Motion> motion;  ///< Absent if the picture before has another size.
};

struct VisionModule {
    static constexpr const char* module_name = "vision";

    /// Measures pictures that follow `before`, which may be empty. It works on the calling thread
    /// alone, and several may call at once. Throws Error if OpenCV's face cascade is missing.
    std::vector<Sight> (*examine)(const Image& before, std::span<const Image> pictures);
};

}  // namespace keyreel::vision
