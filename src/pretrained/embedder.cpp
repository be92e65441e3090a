#include <algorithm>
#include <array>

#include "pretrained/architectures.hpp"
#include "pretrained/network.hpp"
#include "pretrained/networks.hpp"
#include "pretrained/pictures.hpp"

namespace keyreel::pretrained {
namespace {

struct BackboneFacts {
    Blueprint blueprint;
    std::size_t width = 0;
};

const BackboneFacts& facts_of(Backbone backbone) {
    static constexpr std::array in_order{
        BackboneFacts{{{"timm/resnet18.a1_in1k", "491b427b45c94c7fb0e78b5474cc919aff584bbf",
                        "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"},
                       resnet18,
                       0x57366aba3bc62f0d},
                      resnet18_width},
        BackboneFacts{{{"facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056",
                        "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"},
                       dinov2_small,
                       0x4a6b7c7cdf7e45fa},
                      dinov2_width},
        BackboneFacts{{{"timm/vgg19.tv_in1k"}, vgg19}, vgg19_width}};
    return in_order.at(static_cast<std::size_t>(backbone));
}

}  // namespace

std::size_t width_of(Backbone backbone) { return facts_of(backbone).width; }

struct Embedder::State {
    Network network;
    std::size_t width = 0;
};

Embedder::Embedder(Backbone backbone, const RunOptions& run)
    : state_(std::make_unique<State>(Network(facts_of(backbone).blueprint, run),
                                     width_of(backbone))) {}

Embedder::~Embedder() = default;

Matrix Embedder::embed(std::span<const Image> pictures) const {
    Matrix features(pictures.size(), state_->width);
    auto next = features.values.begin();
    for (const std::span<const Image> batch : in_batches(pictures)) {
        const std::array inputs{network_input(batch, backbone_side, backbone_side)};
        next = std::ranges::copy(state_->network.run(inputs).front().values, next).out;
    }
    return features;
}

}  // namespace keyreel::pretrained
