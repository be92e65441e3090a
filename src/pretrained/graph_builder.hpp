#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "neural/pretrained_graph.hpp"
#include "pretrained/weights_file.hpp"

namespace keyreel::pretrained {

namespace op = neural::op;
using neural::Graph;
using neural::Value;

/// A convolution or a linear layer, with what is folded into it. Names are the file's.
struct Layer {
    std::string name;
    std::size_t outputs = 0;
    op::Window window;
    std::string batch_norm;  ///< One that follows it, in place of a bias.
    std::string scale;       ///< An array that its outputs are multiplied by.
    std::optional<Value> plus;
    op::Activation activation = op::Activation::none;
    bool small_maps = false;
};

/// Adds steps to a graph, with their weights from a file that must outlive it.
class GraphBuilder {
public:
    explicit GraphBuilder(const WeightsFile& weights) : weights_(weights) {}

    [[nodiscard]] const WeightsFile& weights() const { return weights_; }
    [[nodiscard]] std::size_t channels(Value value) const { return channels_[value]; }

    /// The network's next input.
    Value input(std::size_t channels);
    Value constant(std::span<const float> values, std::size_t channels);
    Value layer(Value operand, const Layer& layer);
    Value layer_norm(Value operand, const std::string& name, float epsilon);

    /// An operation without weights, which keeps the channels of its first operand.
    Value apply(neural::Operation operation, std::vector<Value> operands);

    [[nodiscard]] Graph finish(std::vector<Value> outputs);

private:
    Value append(neural::Step step, std::size_t channels);
    [[nodiscard]] std::vector<float> list(const std::string& name, std::size_t size) const;

    const WeightsFile& weights_;
    std::vector<neural::Step> steps_;
    std::vector<std::size_t> channels_;
    std::size_t inputs_ = 0;
};

}  // namespace keyreel::pretrained
