// ResNet (He, Zhang, Ren and Sun, 2016) and VGG (Simonyan and Zisserman, 2015), as timm has them.

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "pretrained/architectures.hpp"

namespace keyreel::pretrained {
namespace {

using op::Activation;

/// A window that keeps a map's size, but for its stride.
op::Window centred(std::size_t size, std::size_t stride = 1) { return {size, stride, size / 2}; }

/// A residual block's convolutions, by their outputs and windows alone.
using BlockPlan = std::vector<Layer>;

BlockPlan basic_block(std::size_t width, std::size_t stride) {
    return {{.outputs = width, .window = centred(3, stride)},
            {.outputs = width, .window = centred(3)}};
}

BlockPlan bottleneck_block(std::size_t width, std::size_t stride) {
    return {{.outputs = width},
            {.outputs = width, .window = centred(3, stride)},
            {.outputs = 4 * width}};
}

Value residual_block(GraphBuilder& graph, Value maps, const std::string& name, BlockPlan plan,
                     std::size_t stride) {
    Layer& last = plan.back();
    last.plus = graph.channels(maps) == last.outputs
                    ? maps
                    : graph.layer(maps, {.name = name + ".downsample.0",
                                         .outputs = last.outputs,
                                         .window = centred(1, stride),
                                         .batch_norm = name + ".downsample.1"});
    for (int number = 1; Layer& layer : plan) {
        layer.name = fmt::format("{}.conv{}", name, number);
        layer.batch_norm = fmt::format("{}.bn{}", name, number++);
        layer.activation = Activation::relu;
        maps = graph.layer(maps, layer);
    }
    return maps;
}

Value resnet_trunk(GraphBuilder& graph, Value pictures, const std::string& prefix,
                   BlockPlan (&plan_of)(std::size_t, std::size_t), std::array<int, 4> blocks) {
    constexpr std::size_t first_width = 64;
    Value maps = graph.layer(pictures, {.name = prefix + "conv1",
                                        .outputs = first_width,
                                        .window = centred(7, 2),
                                        .batch_norm = prefix + "bn1",
                                        .activation = Activation::relu});
    maps = graph.apply(op::MaxPool{centred(3, 2)}, {maps});
    for (std::size_t stage = 0; stage < blocks.size(); ++stage) {
        for (int block = 0; block < blocks[stage]; ++block) {
            const std::size_t stride = stage > 0 && block == 0 ? 2 : 1;
            BlockPlan plan = plan_of(first_width << stage, stride);
            for (Layer& layer : plan) layer.small_maps = stage + 1 == blocks.size();
            const std::string name = fmt::format("{}layer{}.{}", prefix, stage + 1, block);
            maps = residual_block(graph, maps, name, std::move(plan), stride);
        }
    }
    return maps;
}

}  // namespace

Graph resnet18(const WeightsFile& weights) {
    GraphBuilder graph(weights);
    const Value maps = resnet_trunk(graph, graph.input(3), "", basic_block, {2, 2, 2, 2});
    return graph.finish({graph.apply(op::Mean{}, {maps})});
}

Value resnet50_trunk(GraphBuilder& graph, Value pictures, const std::string& prefix) {
    return resnet_trunk(graph, pictures, prefix, bottleneck_block, {3, 4, 6, 3});
}

Graph vgg19(const WeightsFile& weights) {
    GraphBuilder graph(weights);
    Value maps = graph.input(3);
    std::size_t width = 64;
    int number = 0;  // The file counts activations and pools too.
    for (const int layers : {2, 2, 4, 4, 4}) {
        for (int layer = 0; layer < layers; ++layer, number += 2) {
            maps = graph.layer(maps, {.name = fmt::format("features.{}", number),
                                      .outputs = width,
                                      .window = centred(3),
                                      .activation = Activation::relu});
        }
        maps = graph.apply(op::MaxPool{{.size = 2, .stride = 2}}, {maps});
        ++number;
        width = std::min<std::size_t>(2 * width, 512);
    }
    return graph.finish({graph.layer(maps, {.name = "pre_logits.fc1",
                                            .outputs = vgg19_width,
                                            .window = {.size = 7},
                                            .activation = Activation::relu})});
}

}  // namespace keyreel::pretrained
