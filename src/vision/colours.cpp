#include "vision/colours.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

namespace keyreel::vision {
namespace {

constexpr int levels_per_bin = 256 / level_bins;

/// Counts three histograms at the cost of one, by counting each combination of their bins.
class JointHistogram {
public:
    static std::uint16_t cell_of(int first, int second, int third) {
        return static_cast<std::uint16_t>((((first * level_bins) + second) * level_bins) + third);
    }

    void add(std::uint16_t cell) { ++counts_[cell]; }

    /// Writes the three one after the other, as shares of `total`. The last may have fewer bins.
    void write(std::span<float> shares, std::size_t total) const {
        std::array<int, 3 * level_bins> sums{};
        for (std::size_t cell = 0; cell < counts_.size(); ++cell) {
            sums[cell / level_bins / level_bins] += counts_[cell];
            sums[level_bins + (cell / level_bins % level_bins)] += counts_[cell];
            sums[(2 * level_bins) + (cell % level_bins)] += counts_[cell];
        }
        for (std::size_t bin = 0; bin < shares.size(); ++bin) {
            shares[bin] = static_cast<float>(sums[bin]) / static_cast<float>(total);
        }
    }

private:
    std::array<int, level_bins * level_bins * level_bins> counts_{};
};

/// Rounded down. Exact for numbers this small, and unlike integer division it can be vectorised.
int small_quotient(int dividend, int divisor) {
    return static_cast<int>(static_cast<float>(dividend) / static_cast<float>(divisor));
}

/// Eighths of (max − min) / max.
int saturation_bin(int most, int least) {
    constexpr int bins = level_bins;
    return std::min(small_quotient(bins * (most - least), std::max(most, 1)), bins - 1);
}

/// Fifths of the range 0 to 2 of (max − mean) / (mean + 1). The 1 keeps noise in black from
/// passing for strong colour.
int ratio_bin(int most, int sum) {
    return small_quotient(int{ratio_bins} * ((3 * most) - sum), 2 * (sum + 3));
}

}  // namespace

Colours colours_of(std::span<const std::uint8_t> rgb, std::span<const std::uint8_t> grey) {
    // Parting the channels, finding the cells and counting are three loops, so that the middle
    // one is vectorised.
    constexpr std::size_t block = 512;
    std::array<std::array<std::uint8_t, block>, 3> planes{};
    std::array<std::uint16_t, block> channel_cells{};
    std::array<std::uint16_t, block> tone_cells{};
    JointHistogram channels;
    JointHistogram tones;
    for (std::size_t first = 0; first < grey.size(); first += block) {
        const std::size_t count = std::min(block, grey.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            for (std::size_t c = 0; c < 3; ++c) planes[c][i] = rgb[(3 * (first + i)) + c];
        }
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint8_t red = planes[0][i];
            const std::uint8_t green = planes[1][i];
            const std::uint8_t blue = planes[2][i];
            // NOLINTBEGIN(modernize-min-max-use-initializer-list): a list is a loop of its own.
            const std::uint8_t most = std::max(std::max(red, green), blue);
            const std::uint8_t least = std::min(std::min(red, green), blue);
            // NOLINTEND(modernize-min-max-use-initializer-list)
            channel_cells[i] = JointHistogram::cell_of(red / levels_per_bin, green / levels_per_bin,
                                                       blue / levels_per_bin);
            tone_cells[i] = JointHistogram::cell_of(grey[first + i] / levels_per_bin,
                                                    saturation_bin(most, least),
                                                    ratio_bin(most, red + green + blue));
        }
        for (std::size_t i = 0; i < count; ++i) {
            channels.add(channel_cells[i]);
            tones.add(tone_cells[i]);
        }
    }
    Colours colours{};
    channels.write(std::span(colours).first(3 * level_bins), grey.size());
    tones.write(std::span(colours).subspan(3 * level_bins), grey.size());
    return colours;
}

}  // namespace keyreel::vision
