#include "learn/encoder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/module.hpp"
#include "keyreel/error.hpp"
#include "learn/weights.hpp"
#include "neural/module.hpp"

namespace keyreel::learn {
namespace {

neural::ParameterArrays stored_network(const Weights& weights, neural::AutoencoderShape shape) {
    neural::ParameterArrays arrays;
    for (const neural::Parameter& parameter : shape.parameters()) {
        arrays.push_back(checked_array<float>(weights, parameter.name, parameter.size()));
    }
    return arrays;
}

}  // namespace

Weights encoder_weights(const Views& views, neural::ParameterArrays network) {
    Weights weights;
    views.store(weights);
    auto array = network.begin();
    for (const neural::Parameter& parameter : views.shape().parameters()) {
        weights[parameter.name] = std::move(*array++);
    }
    return weights;
}

void check_encoder(const Weights& weights) { stored_network(weights, Views(weights).shape()); }

void check_encoder_device(Device device) {
    load_module<neural::Module>().autoencoders().check(device);
}

Encoder::Encoder(const Weights& weights, Device device)
    : views_(weights),
      network_(load_module<neural::Module>().autoencoders().load(
          shape(), stored_network(weights, shape()), device)) {}

std::vector<float> Encoder::encode(std::span<const Planes> pictures) const {
    std::vector<float> batch;
    batch.reserve(pictures.size() * plane_count * shape().pixels());
    for (const Planes& picture : pictures) {
        for (std::size_t plane = 0; plane < plane_count; ++plane) {
            views_.append(picture, plane, batch);
        }
    }
    std::vector<float> codes = network_->encode(batch);
    constexpr float greatest = 1e12F;  // Sums of squares of such numbers still fit a float.
    if (!std::ranges::all_of(codes, [](float code) { return std::abs(code) < greatest; })) {
        throw InputError("the autoencoder's weights overflow");
    }
    return codes;
}

Planes Encoder::reconstruct(const Planes& picture) const {
    return views_.picture_of(network_->decode(encode({&picture, 1})));
}

}  // namespace keyreel::learn
