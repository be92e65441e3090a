#pragma once

#include <cstdint>

#include "learn/learner.hpp"
#include "neural/autoencoder_shape.hpp"

// The multiview method's autoencoder, as a model stores it.

namespace keyreel::learn {

inline constexpr std::int64_t least_encoder_side = 16;
inline constexpr std::int64_t greatest_encoder_side = 1024;

/// `weights` may come from a file. Throws InputError, with the cause alone, unless they are an
/// autoencoder's.
void check_encoder(const Weights& weights);

/// Weights that pass that check, of an autoencoder that has learned nothing.
[[nodiscard]] Weights blank_encoder(neural::AutoencoderShape shape);

}  // namespace keyreel::learn
