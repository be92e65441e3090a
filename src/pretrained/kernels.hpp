#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

// The inner loops of the networks in 16-bit integers, built for each instruction set.

namespace keyreel::pretrained {

/// Rounds `numbers` to whole multiples of a unit, and returns the unit. It is chosen to make the
/// Euclidean length of `whole` just under 2¹⁵, so by the Cauchy-Schwarz inequality no dot product
/// of two such vectors overflows. `whole` needs room for `padded` numbers; a zero completes its
/// last pair.
float round_to_integers(std::span<const float> numbers, std::int16_t* whole);

[[nodiscard]] constexpr std::size_t padded(std::size_t count) { return (count + 31) / 32 * 32; }

/// How many columns lie side by side in a panel. It divides 32.
[[nodiscard]] std::size_t panel_width();

/// What becomes of sums of products.
struct Destination {
    float* values = nullptr;
    std::size_t stride = 0;          ///< From one row or pixel to the next.
    const float* biases = nullptr;   ///< Added to each row, if given. There are `padded` many.
    const float* addends = nullptr;  ///< Added, if given. They lie as `values` do.
    bool rectify = false;
};

/// The factors of a matrix product, each row and column rounded by itself.
struct Factors {
    std::size_t rows = 0;
    std::size_t pairs = 0;  ///< Of numbers in a row or column.
    std::size_t columns = 0;
    const std::int16_t* left = nullptr;  ///< By row.
    std::size_t left_stride = 0;
    const float* row_units = nullptr;
    const std::int16_t* right = nullptr;  ///< By panel, then pair, then column.
    const float* column_units = nullptr;  ///< `padded` many.
    bool more_panels = false;             ///< Whether the panel after the last is wanted next.
};

void multiply(const Factors& factors, const Destination& to);

// Winograd's F(4×4, 3×3), after Lavin and Gray (2016): a tile of 4×4 outputs of a 3×3 convolution
// takes 36 products in place of 144. Channels come in multiples of 32. Terms are by term, then
// channel.

inline constexpr std::size_t tile_side = 4;
inline constexpr std::size_t patch_span = tile_side + 2;
inline constexpr std::size_t tile_terms = patch_span * patch_span;

/// `filter` is by row, then column, then channel.
void filter_to_terms(const float* filter, std::size_t channels, float* terms);

/// `patch` has the pixels that a tile depends on, row by row.
void patch_to_terms(const std::array<const float*, tile_terms>& patch, std::size_t channels,
                    float* terms);

/// The part of a tile that lies within its map.
struct TileExtent {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::size_t map_width = 0;
};

/// `to` begins at the tile's first pixel, its stride is the channels, and it has biases.
void terms_to_tile(const float* terms, TileExtent extent, const Destination& to);

/// With the error function, as in PyTorch.
void apply_gelu(std::span<float> numbers);

void apply_softmax(std::span<float> numbers);

/// `numbers`, less their mean, over their deviation, times `gains`, plus `biases`.
void normalize(std::span<const float> numbers, const float* gains, const float* biases,
               float epsilon, float* normalized);

}  // namespace keyreel::pretrained
