// DINOv2's ViT-S/14 (Oquab and others, 2023).

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "pretrained/architectures.hpp"

namespace keyreel::pretrained {
namespace {

constexpr std::size_t patch_side = 14;
constexpr std::size_t patches_across = backbone_side / patch_side;
constexpr std::size_t patches_across_in_training = 37;
constexpr int dinov2_blocks = 12;
constexpr std::size_t dinov2_heads = 6;
constexpr float dinov2_epsilon = 1e-6F;

/// Keys's cubic, with the parameter that PyTorch uses.
float cubic_share(float distance) {
    constexpr float a = -0.75F;
    const float x = std::abs(distance);
    return x <= 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : a * (((x - 5) * x + 8) * x - 4);
}

/// The four trained rows or columns of patches around one of ours, and the share of each.
std::vector<std::pair<std::size_t, float>> trained_neighbours(std::size_t place) {
    const float centre = (place + 0.5F) * patches_across_in_training / patches_across - 0.5F;
    std::vector<std::pair<std::size_t, float>> neighbours;
    for (const float offset : {-1.0F, 0.0F, 1.0F, 2.0F}) {
        const float neighbour = std::floor(centre) + offset;
        neighbours.emplace_back(std::clamp<float>(neighbour, 0, patches_across_in_training - 1),
                                cubic_share(centre - neighbour));
    }
    return neighbours;
}

/// The class token's code, then the patches' codes, interpolated to our grid.
std::vector<float> patch_positions(const WeightsFile& weights) {
    const std::span<const float> trained =
        weights.array("embeddings.position_embeddings",
                      {1 + patches_across_in_training * patches_across_in_training, dinov2_width});
    std::vector<float> codes((1 + patches_across * patches_across) * dinov2_width);
    const auto add = [&](std::size_t to, std::size_t from, float share) {
        for (std::size_t channel = 0; channel < dinov2_width; ++channel) {
            codes[to * dinov2_width + channel] += share * trained[from * dinov2_width + channel];
        }
    };
    add(0, 0, 1);
    for (std::size_t patch = 0; patch < patches_across * patches_across; ++patch) {
        for (const auto& [y, y_share] : trained_neighbours(patch / patches_across)) {
            for (const auto& [x, x_share] : trained_neighbours(patch % patches_across)) {
                add(1 + patch, 1 + y * patches_across_in_training + x, y_share * x_share);
            }
        }
    }
    return codes;
}

/// With `class_only`, the other tokens are attended to and then dropped.
Value dinov2_block(GraphBuilder& graph, Value tokens, const std::string& name, bool class_only) {
    const auto project = [&](Value from, const char* role) {
        return graph.layer(from, {name + "attention.attention." + role, dinov2_width});
    };
    const Value normed = graph.layer_norm(tokens, name + "norm1", dinov2_epsilon);
    Value asking = normed;
    if (class_only) {
        asking = graph.apply(op::FirstPixel{}, {normed});
        tokens = graph.apply(op::FirstPixel{}, {tokens});
    }
    const Value attended =
        graph.apply(op::Attention{dinov2_heads},
                    {project(asking, "query"), project(normed, "key"), project(normed, "value")});
    tokens = graph.layer(attended, {.name = name + "attention.output.dense",
                                    .outputs = dinov2_width,
                                    .scale = name + "layer_scale1.lambda1",
                                    .plus = tokens});
    const Value hidden = graph.layer(graph.layer_norm(tokens, name + "norm2", dinov2_epsilon),
                                     {.name = name + "mlp.fc1",
                                      .outputs = 4 * dinov2_width,
                                      .activation = op::Activation::gelu});
    return graph.layer(hidden, {.name = name + "mlp.fc2",
                                .outputs = dinov2_width,
                                .scale = name + "layer_scale2.lambda1",
                                .plus = tokens});
}

}  // namespace

Graph dinov2_small(const WeightsFile& weights) {
    GraphBuilder graph(weights);
    const Value patches =
        graph.layer(graph.input(3), {.name = "embeddings.patch_embeddings.projection",
                                     .outputs = dinov2_width,
                                     .window = {.size = patch_side, .stride = patch_side}});
    const Value class_token =
        graph.constant(weights.array("embeddings.cls_token", {dinov2_width}), dinov2_width);
    Value tokens = graph.apply(op::Sum{}, {graph.apply(op::Join{}, {class_token, patches}),
                                           graph.constant(patch_positions(weights), dinov2_width)});
    for (int block = 0; block < dinov2_blocks; ++block) {
        tokens = dinov2_block(graph, tokens, fmt::format("encoder.layer.{}.", block),
                              block + 1 == dinov2_blocks);
    }
    return graph.finish({graph.layer_norm(tokens, "layernorm", dinov2_epsilon)});
}

}  // namespace keyreel::pretrained
