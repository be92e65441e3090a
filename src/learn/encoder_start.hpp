#pragma once

#include <cstdint>

#include "neural/autoencoder.hpp"

namespace keyreel::learn {

[[nodiscard]] neural::ParameterArrays zero_network(neural::AutoencoderShape shape);

/// An autoencoder that already works, as a picture pyramid: its code holds the plane at an eighth
/// of its size, and its decoder enlarges that. From random weights alone, the absolute error leads
/// fourteen layers to ignore their input and give the background.
[[nodiscard]] neural::ParameterArrays starting_network(neural::AutoencoderShape shape,
                                                       std::uint64_t seed);

}  // namespace keyreel::learn
