#include "learn/encoder.hpp"

#include <algorithm>

#include "learn/weights.hpp"

namespace keyreel::learn {

void check_encoder(const Weights& weights) {
    const auto& size = checked_array<std::int32_t>(weights, "size", 2);
    const auto [least, greatest] = std::ranges::minmax(size);
    if (least < least_encoder_side || greatest > greatest_encoder_side) {
        refuse_array("size", "holds a side that no autoencoder has");
    }
    const neural::AutoencoderShape shape{size[0], size[1]};
    for (const neural::Parameter& parameter : shape.parameters()) {
        (void)checked_array<float>(weights, parameter.name, parameter.size());
    }
}

Weights blank_encoder(neural::AutoencoderShape shape) {
    Weights weights;
    weights["size"] = std::vector{static_cast<std::int32_t>(shape.width),
                                  static_cast<std::int32_t>(shape.height)};
    for (const neural::Parameter& parameter : shape.parameters()) {
        weights[parameter.name] = std::vector<float>(parameter.size());
    }
    return weights;
}

}  // namespace keyreel::learn
