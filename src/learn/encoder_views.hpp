#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "core/planes.hpp"
#include "learn/learner.hpp"
#include "neural/autoencoder_shape.hpp"

namespace keyreel::learn {

/// What an autoencoder learns from, all of one size.
struct EncoderPictures {
    std::vector<Planes> moving;  ///< To train on; at least one.
    std::vector<Planes> idle;    ///< From between the events, if there are any such.
};

/// Turns a picture's colour planes into the views that the autoencoder sees, and back. A plane is
/// z-scored and passed through a sigmoid, and then has the background taken off.
class Views {
public:
    Views(neural::AutoencoderShape shape, const EncoderPictures& pictures);

    /// Reads what `store` wrote. Throws InputError, with the cause alone.
    explicit Views(const Weights& weights);

    void store(Weights& weights) const;

    [[nodiscard]] neural::AutoencoderShape shape() const { return shape_; }

    /// Adds the view of one plane of `picture` to `batch`.
    void append(const Planes& picture, std::size_t plane, std::vector<float>& batch) const;

    /// The picture that has these three views.
    [[nodiscard]] Planes picture_of(std::span<const float> views) const;

private:
    void tabulate();

    neural::AutoencoderShape shape_;
    std::vector<float> mean_;  ///< For each plane, in levels of 255, as is `deviation_`.
    std::vector<float> deviation_;
    std::vector<float> background_;                               ///< After the sigmoid.
    std::array<std::array<float, 256>, plane_count> squashed_{};  ///< For each level.
};

}  // namespace keyreel::learn
