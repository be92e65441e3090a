#include "learn/encoder_start.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <span>

// A signal passes a ReLU unharmed as a pair of channels: 2i holds what is above zero, and 2i + 1
// what is below. The first three convolutions shrink the plane. The other three lose nothing: they
// deal each square of four values out to four signals, which ends with 64 signals in 128 channels.

namespace keyreel::learn {
namespace {

using neural::autoencoder_channels;
using neural::autoencoder_levels;
using neural::AutoencoderShape;

constexpr std::size_t shrinking_levels = 3;

using PyramidKernel = std::array<float, 9>;

/// Averages in a convolution, and interpolates in a transposed one.
constexpr PyramidKernel tent_kernel{0.125, 0.25, 0.125, 0.25, 0.5, 0.25, 0.125, 0.25, 0.125};

/// Picks one of a square of four values, which count row by row.
PyramidKernel corner_kernel(std::int64_t corner) {
    PyramidKernel kernel{};
    kernel[((1 + (corner / 2)) * 3) + 1 + (corner % 2)] = 1;
    return kernel;
}

/// How many signals there are after `level` convolutions.
std::int64_t signals_at(std::size_t level) {
    return std::int64_t{1} << (2 * (std::max(level, shrinking_levels) - shrinking_levels));
}

class PyramidBuilder {
public:
    PyramidBuilder(AutoencoderShape shape, std::uint64_t seed)
        : shape_(shape), arrays_(zero_network(shape)), random_(seed) {}

    [[nodiscard]] neural::ParameterArrays build() && {
        for (std::size_t layer = 0; layer < neural::code_layer; ++layer) {
            scatter_kernels(layer);
            lay_kernels(layer);
        }
        lay_code();
        return std::move(arrays_);
    }

private:
    // Of the random weights' deviation, against the one that would keep a signal's size. Spare
    // channels need a signal to learn from, and the pyramid's own must not be drowned.
    static constexpr float spare_gain = 0.4F;
    static constexpr float pyramid_gain = 0.04F;

    std::span<float> weight(std::size_t layer) { return arrays_[2 * layer]; }

    void scatter(std::span<float> weights, float gain, double variance) {
        const auto bound = static_cast<float>(gain * std::sqrt(3 * variance));
        std::uniform_real_distribution<float> uniform(-bound, bound);
        for (float& value : weights) value = uniform(random_);
    }

    /// The kernel between two channels of the maps after and before convolution `layer`, in
    /// `holder`, which is that layer or its mirror.
    std::span<float> kernel(std::size_t holder, std::size_t layer, std::int64_t after,
                            std::int64_t before) {
        constexpr std::size_t taps = std::tuple_size_v<PyramidKernel>;
        return weight(holder).subspan(((after * autoencoder_channels[layer]) + before) * taps,
                                      taps);
    }

    void scatter_kernels(std::size_t layer) {
        const std::int64_t befores = autoencoder_channels[layer];
        const std::int64_t afters = autoencoder_channels[layer + 1];
        const auto gain_into = [](std::int64_t channel, std::size_t level) {
            return channel < 2 * signals_at(level) ? pyramid_gain : spare_gain;
        };
        for (std::int64_t after = 0; after < afters; ++after) {
            for (std::int64_t before = 0; before < befores; ++before) {
                scatter(kernel(layer, layer, after, before), gain_into(after, layer + 1),
                        2.0 / 9 / befores);
                // A transposed convolution's output meets a quarter of the taps.
                scatter(kernel(neural::mirror_of(layer), layer, after, before),
                        gain_into(before, layer), 8.0 / 9 / afters);
            }
        }
    }

    void lay_kernels(std::size_t layer) {
        const bool shrinks = layer < shrinking_levels;
        const std::int64_t halves = layer == 0 ? 1 : 2;  // The plane itself has both signs.
        for (std::int64_t after = 0; after < 2 * signals_at(layer + 1); ++after) {
            const std::int64_t signal = after / 2;
            const PyramidKernel taps = shrinks ? tent_kernel : corner_kernel(signal % 4);
            for (std::int64_t half = 0; half < halves; ++half) {
                const float sign = half == after % 2 ? 1 : -1;
                for (const std::size_t holder : {layer, neural::mirror_of(layer)}) {
                    const std::span own = kernel(holder, layer, after, (2 * (signal / 4)) + half);
                    for (std::size_t tap = 0; tap < own.size(); ++tap) own[tap] += sign * taps[tap];
                }
            }
        }
    }

    /// Where a value of the shrunk plane lies in the last maps: the upper half of its pair.
    [[nodiscard]] std::int64_t place_of(std::int64_t x, std::int64_t y) const {
        std::int64_t signal = 0;
        for (std::size_t level = shrinking_levels; level < autoencoder_levels; ++level) {
            signal = (4 * signal) + (2 * (y % 2)) + (x % 2);
            x /= 2;
            y /= 2;
        }
        const AutoencoderShape last = shape_.at_level(autoencoder_levels);
        return (2 * signal * last.pixels()) + (y * last.width) + x;
    }

    /// For each value of the shrunk plane, the code's element that holds it. Where the code is too
    /// short for them all, neighbours share one.
    [[nodiscard]] std::vector<std::int64_t> code_elements() const {
        const AutoencoderShape shrunk = shape_.at_level(shrinking_levels);
        const double scale = std::sqrt(static_cast<double>(neural::code_length) / shrunk.pixels());
        const auto columns = static_cast<std::int64_t>(shrunk.width * std::min(scale, 1.0));
        const std::int64_t rows = std::min(shrunk.height, neural::code_length / columns);
        std::vector<std::int64_t> elements;
        for (std::int64_t y = 0; y < shrunk.height; ++y) {
            for (std::int64_t x = 0; x < shrunk.width; ++x) {
                elements.push_back((y * rows / shrunk.height * columns) +
                                   (x * columns / shrunk.width));
            }
        }
        return elements;
    }

    void lay_code() {
        const std::span code = weight(neural::code_layer);
        const std::span expanding = weight(neural::expanding_layer);
        const std::int64_t flat = std::ssize(code) / neural::code_length;
        const std::vector<std::int64_t> elements = code_elements();
        const std::int64_t used = elements.back() + 1;
        scatter(code.first(used * flat), pyramid_gain, 1.0 / flat);
        scatter(code.subspan(used * flat), spare_gain, 1.0 / flat);
        scatter(expanding, pyramid_gain, 1.0 / neural::code_length);

        std::vector<float> sharers(used);
        for (const std::int64_t element : elements) ++sharers[element];
        const std::int64_t width = shape_.at_level(shrinking_levels).width;
        const std::int64_t map_size = shape_.at_level(autoencoder_levels).pixels();
        for (std::int64_t value = 0; value < std::ssize(elements); ++value) {
            const std::int64_t element = elements[value];
            std::int64_t place = place_of(value % width, value / width);
            for (const float sign : {1.0F, -1.0F}) {
                code[(element * flat) + place] += sign / sharers[element];
                expanding[(place * neural::code_length) + element] += sign / 2;
                place += map_size;
            }
        }
    }

    AutoencoderShape shape_;
    neural::ParameterArrays arrays_;
    std::mt19937_64 random_;
};

}  // namespace

neural::ParameterArrays zero_network(AutoencoderShape shape) {
    neural::ParameterArrays arrays;
    for (const neural::Parameter& parameter : shape.parameters()) {
        arrays.emplace_back(parameter.size());
    }
    return arrays;
}

neural::ParameterArrays starting_network(AutoencoderShape shape, std::uint64_t seed) {
    return PyramidBuilder(shape, seed).build();
}

}  // namespace keyreel::learn
