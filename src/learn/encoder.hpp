#pragma once

#include <memory>
#include <span>
#include <vector>

#include "learn/encoder_views.hpp"
#include "learn/learner.hpp"
#include "neural/autoencoder.hpp"

// The multiview method's autoencoder, as a model stores it.

namespace keyreel::learn {

/// The length of a picture's code: those of R, G and B, joined.
inline constexpr std::size_t fused_code_length = plane_count * neural::code_length;

[[nodiscard]] Weights encoder_weights(const Views& views, neural::ParameterArrays network);

/// `weights` may come from a file. Throws InputError, with the cause alone, unless they are an
/// autoencoder's.
void check_encoder(const Weights& weights);

/// Throws OptionError if there is no such device.
void check_encoder_device(Device device);

/// Works on the calling thread, and several may use it at once. Pictures have its shape.
class Encoder {
public:
    /// Throws what both checks do.
    Encoder(const Weights& weights, Device device);

    [[nodiscard]] neural::AutoencoderShape shape() const { return views_.shape(); }

    /// One fused code after another. Throws InputError, with the cause alone, if they overflow.
    [[nodiscard]] std::vector<float> encode(std::span<const Planes> pictures) const;

    [[nodiscard]] Planes reconstruct(const Planes& picture) const;

private:
    Views views_;
    std::unique_ptr<neural::Autoencoder> network_;
};

}  // namespace keyreel::learn
