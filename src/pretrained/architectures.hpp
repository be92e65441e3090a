#pragma once

#include <cstddef>
#include <string>

#include "pretrained/graph_builder.hpp"

// The networks, with the arrays' names in the hub's files. The first input of each is pictures.

namespace keyreel::pretrained {

/// The side of the square pictures that the three backbones take. Each gives one pixel for each.
inline constexpr std::size_t backbone_side = 224;

inline constexpr std::size_t resnet18_width = 512;
inline constexpr std::size_t dinov2_width = 384;
inline constexpr std::size_t vgg19_width = 4096;

/// The mean of the last stage's map.
[[nodiscard]] Graph resnet18(const WeightsFile& weights);

/// The class token, after the last norm.
[[nodiscard]] Graph dinov2_small(const WeightsFile& weights);

/// The first fully connected layer, after its ReLU.
[[nodiscard]] Graph vgg19(const WeightsFile& weights);

/// ResNet-50's last map, which is 32 times smaller than the pictures, rounded up.
[[nodiscard]] Value resnet50_trunk(GraphBuilder& graph, Value pictures, const std::string& prefix);

/// Its second input is `detr_positions`. It has two outputs, with a pixel for each of 100 guesses:
/// the logits of COCO's classes by their numbers, then of "no object"; and the logits of the box's
/// centre x, centre y, width and height, as shares of the picture's sides.
[[nodiscard]] Graph detr_resnet50(const WeightsFile& weights);

/// The codes that tell DETR where each of its tokens lies in such pictures.
[[nodiscard]] neural::Maps detr_positions(const neural::MapShape& pictures);

}  // namespace keyreel::pretrained
