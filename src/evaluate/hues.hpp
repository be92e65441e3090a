#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <span>

#include "keyreel/image.hpp"

// Matching key frames by colour, as de Avila, Lopes, da Luz and Araújo (2011) do.

namespace keyreel::evaluate {

/// The shares of a picture's pixels in 16 equal ranges of HSV hue, from red on. Grey is red.
using Hues = std::array<float, 16>;

[[nodiscard]] Hues hues_of(const Image& picture);

/// Of a JPEG file. Throws InputError.
[[nodiscard]] Hues read_hues(const std::filesystem::path& file);

/// How many of `wanted` find a match. Each in turn takes the first of `offered` that is like it
/// and not yet taken.
[[nodiscard]] std::size_t count_matches(std::span<const Hues> wanted,
                                        std::span<const Hues> offered);

}  // namespace keyreel::evaluate
