#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "neural/architecture.hpp"

namespace keyreel::neural {

/// The length of one plane's code.
inline constexpr std::int64_t code_length = 1024;

/// Of the input, then of each convolution's output. The decoder goes through them backwards.
inline constexpr std::array<std::int64_t, 7> autoencoder_channels{1, 8, 16, 32, 64, 128, 128};
inline constexpr std::size_t autoencoder_levels = autoencoder_channels.size() - 1;

/// Layers count in the order in which a plane passes them: convolutions, two dense layers, and
/// transposed convolutions.
inline constexpr std::size_t code_layer = autoencoder_levels;
inline constexpr std::size_t expanding_layer = code_layer + 1;

/// The decoder's layer that undoes `layer` of the encoder. Their convolutions have one shape.
[[nodiscard]] constexpr std::size_t mirror_of(std::size_t layer) {
    return code_layer + expanding_layer - layer;
}

/// The autoencoder for planes of one size.
struct AutoencoderShape {
    std::int64_t width = 0;
    std::int64_t height = 0;

    [[nodiscard]] std::int64_t pixels() const { return width * height; }

    /// After `level` convolutions, each of which halves a side, rounding up.
    [[nodiscard]] AutoencoderShape at_level(std::size_t level) const {
        return {((width - 1) >> level) + 1, ((height - 1) >> level) + 1};
    }

    /// Each layer's weight and then its bias.
    [[nodiscard]] std::vector<Parameter> parameters() const {
        const auto& channels = autoencoder_channels;
        const std::int64_t flat = channels.back() * at_level(autoencoder_levels).pixels();
        std::vector<Parameter> list;
        const auto add = [&](const std::string& layer, std::vector<std::int64_t> shape,
                             std::int64_t outputs) {
            list.push_back({layer + ".weight", std::move(shape)});
            list.push_back({layer + ".bias", {outputs}});
        };
        for (std::size_t level = 1; level <= autoencoder_levels; ++level) {
            add("conv" + std::to_string(level), {channels[level], channels[level - 1], 3, 3},
                channels[level]);
        }
        add("code", {code_length, flat}, code_length);
        add("expand", {flat, code_length}, flat);
        for (std::size_t level = autoencoder_levels; level >= 1; --level) {
            add("deconv" + std::to_string(autoencoder_levels + 1 - level),
                {channels[level], channels[level - 1], 3, 3}, channels[level - 1]);
        }
        return list;
    }
};

}  // namespace keyreel::neural
