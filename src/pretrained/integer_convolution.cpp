#include "pretrained/integer_convolution.hpp"

#include <algorithm>
#include <array>

#include "core/parallel_for.hpp"

namespace keyreel::pretrained {
namespace {

using neural::MapShape;
using neural::op::Activation;
using neural::op::Window;

/// A cell of a grid over each map of a batch.
struct Cell {
    std::size_t map = 0;
    std::size_t y = 0;
    std::size_t x = 0;
};

Cell cell_at(std::size_t index, const MapShape& grid) {
    return {index / grid.area(), index / grid.width % grid.height, index % grid.width};
}

bool suits_tiles(const neural::op::Convolution& layer) {
    return layer.window == Window{.size = 3, .padding = 1} && !layer.small_maps &&
           layer.inputs == padded(layer.inputs) && layer.outputs == padded(layer.outputs);
}

/// How many of `total` rows to multiply at a time. Weights that stay in the core's cache can be
/// read again for every few rows. Others come from afar, and should serve many rows when they do.
std::size_t rows_at_a_time(std::size_t total, const IntegerColumns& weights, std::size_t many) {
    constexpr std::size_t cached_bytes = 300'000;
    constexpr std::size_t group = 6;
    const std::size_t most = weights.bytes() <= cached_bytes ? 2 * group : many;
    return group * block_count(block_count(total, group), block_count(total, most));
}

/// Copies what the window covers at one of its places, with zeros beyond the map.
void copy_window(MapsView input, Window window, Cell place, float* to) {
    const MapShape& shape = input.shape;
    // These count from the padding's edge.
    const std::size_t top = place.y * window.stride;
    const std::size_t left = place.x * window.stride;
    const std::size_t first_x = std::max(left, window.padding);
    const std::size_t end_x = std::min(left + window.size, window.padding + shape.width);
    const std::size_t first_y = std::max(top, window.padding);
    const std::size_t end_y = std::min(top + window.size, window.padding + shape.height);
    if (end_x - first_x < window.size || end_y - first_y < window.size) {
        std::fill_n(to, window.size * window.size * shape.channels, 0.0F);
    }
    for (std::size_t y = first_y; y < end_y; ++y) {
        std::copy_n(input.pixel(place.map, y - window.padding, first_x - window.padding),
                    (end_x - first_x) * shape.channels,
                    to + ((y - top) * window.size + first_x - left) * shape.channels);
    }
}

std::array<const float*, tile_terms> patch_around(MapsView input, Cell tile, const float* zeros) {
    std::array<const float*, tile_terms> patch{};
    for (std::size_t row = 0; row < patch_span; ++row) {
        for (std::size_t column = 0; column < patch_span; ++column) {
            // Before the map's start these wrap round, to beyond its end.
            const std::size_t y = tile.y * tile_side + row - 1;
            const std::size_t x = tile.x * tile_side + column - 1;
            const bool inside = y < input.shape.height && x < input.shape.width;
            patch[row * patch_span + column] = inside ? input.pixel(tile.map, y, x) : zeros;
        }
    }
    return patch;
}

Destination from_pixel(Destination to, std::size_t pixel) {
    to.values += pixel * to.stride;
    if (to.addends != nullptr) to.addends += pixel * to.stride;
    return to;
}

}  // namespace

IntegerConvolution::IntegerConvolution(const neural::op::Convolution& layer)
    : outputs_(layer.outputs),
      window_(layer.window),
      activation_(layer.activation),
      tiled_(suits_tiles(layer)),
      biases_(layer.biases) {
    biases_.resize(padded(outputs_));
    const std::size_t inputs = layer.inputs;
    const std::size_t area = window_.size * window_.size;
    const std::size_t terms = tiled_ ? tile_terms : 1;
    const std::size_t depth = tiled_ ? inputs : area * inputs;
    weights_.reset(terms * outputs_, depth);

    std::vector<float> by_pixel(area * inputs);
    std::vector<float> by_term(terms * depth);
    for (std::size_t output = 0; output < outputs_; ++output) {
        const float* filter = &layer.weights[output * area * inputs];
        if (area > 1) {
            for (std::size_t pixel = 0; pixel < area; ++pixel) {
                for (std::size_t input = 0; input < inputs; ++input) {
                    by_pixel[pixel * inputs + input] = filter[input * area + pixel];
                }
            }
            filter = by_pixel.data();
        }
        if (tiled_) {
            filter_to_terms(filter, inputs, by_term.data());
            filter = by_term.data();
        }
        for (std::size_t term = 0; term < terms; ++term) {
            weights_.set(term * outputs_ + output, filter + term * depth, layer.factors[output]);
        }
    }
}

MapShape IntegerConvolution::shape_after(const MapShape& input) const {
    return {input.count, window_.places(input.height), window_.places(input.width), outputs_};
}

void IntegerConvolution::run(MapsView input, const float* addends, float* output,
                             Scratch& scratch) const {
    const Destination to{output, outputs_, biases_.data(), addends,
                         activation_ == Activation::relu};
    if (tiled_) {
        run_by_tiles(input, to, scratch);
    } else {
        run_by_windows(input, to, scratch);
    }
    if (activation_ == Activation::gelu) apply_gelu({output, shape_after(input.shape).size()});
}

void IntegerConvolution::run_by_windows(MapsView input, const Destination& to,
                                        Scratch& scratch) const {
    const MapShape places = shape_after(input.shape);
    const std::size_t depth = window_.size * window_.size * input.shape.channels;
    const bool pointwise = window_ == Window{};
    const std::size_t block = rows_at_a_time(places.pixels(), weights_, 96);
    float* covered = scratch.numbers.reserve(depth);
    scratch.rows.reset(block, depth);
    for (std::size_t first = 0; first < places.pixels(); first += block) {
        const std::size_t count = std::min(block, places.pixels() - first);
        for (std::size_t row = 0; row < count; ++row) {
            if (!pointwise) copy_window(input, window_, cell_at(first + row, places), covered);
            scratch.rows.set(row, pointwise ? input.pixel(first + row) : covered);
        }
        weights_.multiply(scratch.rows, {0, count}, {0, outputs_}, from_pixel(to, first));
    }
}

void IntegerConvolution::run_by_tiles(MapsView input, const Destination& to,
                                      Scratch& scratch) const {
    const auto [maps, height, width, inputs] = input.shape;
    const MapShape tiles{maps, block_count(height, tile_side), block_count(width, tile_side)};
    const std::size_t block = rows_at_a_time(tiles.pixels(), weights_, 60);
    const std::size_t tile_stride = tile_terms * outputs_;
    float* zeros = scratch.numbers.reserve(inputs + tile_terms * inputs + block * tile_stride);
    float* terms = std::fill_n(zeros, inputs, 0.0F);
    float* products = terms + tile_terms * inputs;
    scratch.rows.reset(tile_terms * block, inputs);

    for (std::size_t first = 0; first < tiles.pixels(); first += block) {
        const std::size_t count = std::min(block, tiles.pixels() - first);
        for (std::size_t row = 0; row < count; ++row) {
            patch_to_terms(patch_around(input, cell_at(first + row, tiles), zeros), inputs, terms);
            for (std::size_t term = 0; term < tile_terms; ++term) {
                scratch.rows.set(term * block + row, terms + term * inputs);
            }
        }
        for (std::size_t term = 0; term < tile_terms; ++term) {
            weights_.multiply(scratch.rows, {term * block, count}, {term * outputs_, outputs_},
                              {products + term * outputs_, tile_stride});
        }
        for (std::size_t row = 0; row < count; ++row) {
            const Cell tile = cell_at(first + row, tiles);
            const std::size_t y = tile.y * tile_side;
            const std::size_t x = tile.x * tile_side;
            terms_to_tile(products + row * tile_stride, {height - y, width - x, width},
                          from_pixel(to, (tile.map * height + y) * width + x));
        }
    }
}

}  // namespace keyreel::pretrained
