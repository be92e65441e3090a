#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "keyreel/method.hpp"
#include "neural/autoencoder_shape.hpp"

// The module's interface for the multiview method's autoencoder. Planes follow each other, row by
// row. Every call works on the calling thread alone, so the caller decides how work is shared and
// no result depends on a thread count.

namespace keyreel::neural {

/// One array for each of `AutoencoderShape::parameters`.
using ParameterArrays = std::vector<std::vector<float>>;

/// Several threads may use it at once.
class Autoencoder {
public:
    virtual ~Autoencoder() = default;

    [[nodiscard]] virtual std::vector<float> encode(std::span<const float> planes) const = 0;
    [[nodiscard]] virtual std::vector<float> decode(std::span<const float> codes) const = 0;
};

/// All that training carries from one step to the next.
struct AdamState {
    ParameterArrays weights;
    ParameterArrays momenta;
    ParameterArrays squares;
};

/// The weights of the terms that join the mean absolute error.
struct LossTerms {
    double gradient = 0;  ///< The mean absolute error of the differences between neighbours.
    /// The root mean square error. To the other two a blurred small object is worse than none, so
    /// they lead a network to give zeros. This counts only while it does hardly better than that.
    double guard = 0;
};

/// A step is `differentiate` for each part of a batch, and then `update` for each parameter. The
/// calls of either stage may run at once.
class AutoencoderTrainer {
public:
    virtual ~AutoencoderTrainer() = default;

    /// Keeps the gradient for `planes`, which are `share` of the batch. Returns their share of the
    /// loss, without the guard.
    virtual double differentiate(std::size_t part, std::span<const float> planes, double share,
                                 LossTerms terms) = 0;

    /// Adam, on the sum of the parts' gradients. `step` counts from 0.
    virtual void update(std::size_t parameter, double rate, int step) = 0;

    [[nodiscard]] virtual AdamState state() const = 0;
};

/// Each of these throws OptionError if there is no such device.
class Autoencoders {
public:
    virtual ~Autoencoders() = default;

    virtual void check(Device device) const = 0;

    [[nodiscard]] virtual std::unique_ptr<Autoencoder> load(AutoencoderShape shape,
                                                            const ParameterArrays& weights,
                                                            Device device) const = 0;

    [[nodiscard]] virtual std::unique_ptr<AutoencoderTrainer> train(AutoencoderShape shape,
                                                                    const AdamState& state,
                                                                    std::size_t parts,
                                                                    Device device) const = 0;
};

}  // namespace keyreel::neural
