#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "keyreel/image.hpp"
#include "neural/pretrained_graph.hpp"

namespace keyreel::pretrained {

/// The pictures a few at a time, which bounds the memory that a network needs.
[[nodiscard]] std::vector<std::span<const Image>> in_batches(std::span<const Image> pictures);

/// The pictures as the networks take them: each stretched whole to that size, by an antialiased
/// bilinear filter, and standardised by ImageNet's means and deviations. None may be empty.
[[nodiscard]] neural::Maps network_input(std::span<const Image> pictures, std::size_t width,
                                         std::size_t height);

}  // namespace keyreel::pretrained
