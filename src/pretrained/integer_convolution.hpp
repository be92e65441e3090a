#pragma once

#include <cstddef>
#include <vector>

#include "neural/pretrained_graph.hpp"
#include "pretrained/integer_matrix.hpp"

namespace keyreel::pretrained {

/// Maps whose numbers lie elsewhere.
struct MapsView {
    neural::MapShape shape;
    const float* values = nullptr;

    /// By its place among all the maps' pixels.
    [[nodiscard]] const float* pixel(std::size_t index) const {
        return values + index * shape.channels;
    }
    [[nodiscard]] const float* pixel(std::size_t map, std::size_t y, std::size_t x) const {
        return pixel((map * shape.height + y) * shape.width + x);
    }
};

/// What a step may use while it runs.
struct Scratch {
    IntegerRows rows;
    IntegerColumns columns;
    Buffer<float> numbers;
};

/// A convolution as products of matrices of 16-bit integers.
class IntegerConvolution {
public:
    explicit IntegerConvolution(const neural::op::Convolution& layer);

    [[nodiscard]] neural::MapShape shape_after(const neural::MapShape& input) const;

    /// `addends` may be null.
    void run(MapsView input, const float* addends, float* output, Scratch& scratch) const;

private:
    /// Each window's numbers are one row of a product.
    void run_by_windows(MapsView input, const Destination& to, Scratch& scratch) const;
    /// By Winograd's method: each of a tile's terms is one row of a product of its own.
    void run_by_tiles(MapsView input, const Destination& to, Scratch& scratch) const;

    std::size_t outputs_;
    neural::op::Window window_;
    neural::op::Activation activation_;
    bool tiled_;
    IntegerColumns weights_;  ///< If tiled, by term and then output.
    std::vector<float> biases_;
};

}  // namespace keyreel::pretrained
