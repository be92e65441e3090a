#include "pretrained/graph_builder.hpp"

#include <cmath>

namespace keyreel::pretrained {

Value GraphBuilder::input(std::size_t channels) { return append({op::Input{inputs_++}}, channels); }

Value GraphBuilder::constant(std::span<const float> values, std::size_t channels) {
    return append({op::Constant{channels, {values.begin(), values.end()}}}, channels);
}

Value GraphBuilder::layer(Value operand, const Layer& layer) {
    const std::size_t inputs = channels(operand);
    const std::size_t outputs = layer.outputs;
    const std::size_t size = layer.window.size;
    op::Convolution folded{
        .inputs = inputs,
        .outputs = outputs,
        .window = layer.window,
        .activation = layer.activation,
        .weights = weights_.array(layer.name + ".weight", {outputs, inputs, size, size}),
        .small_maps = layer.small_maps};
    if (layer.batch_norm.empty()) {
        folded.factors =
            layer.scale.empty() ? std::vector(outputs, 1.0F) : list(layer.scale, outputs);
        folded.biases = list(layer.name + ".bias", outputs);
        for (std::size_t at = 0; at < outputs; ++at) folded.biases[at] *= folded.factors[at];
    } else {
        constexpr float epsilon = 1e-5F;
        const std::vector<float> means = list(layer.batch_norm + ".running_mean", outputs);
        const std::vector<float> variances = list(layer.batch_norm + ".running_var", outputs);
        folded.factors = list(layer.batch_norm + ".weight", outputs);
        folded.biases = list(layer.batch_norm + ".bias", outputs);
        for (std::size_t at = 0; at < outputs; ++at) {
            folded.factors[at] /= std::sqrt(variances[at] + epsilon);
            folded.biases[at] -= means[at] * folded.factors[at];
        }
    }
    std::vector operands{operand};
    if (layer.plus) operands.push_back(*layer.plus);
    return append({std::move(folded), std::move(operands)}, outputs);
}

Value GraphBuilder::layer_norm(Value operand, const std::string& name, float epsilon) {
    const std::size_t size = channels(operand);
    return apply(op::LayerNorm{list(name + ".weight", size), list(name + ".bias", size), epsilon},
                 {operand});
}

Value GraphBuilder::apply(neural::Operation operation, std::vector<Value> operands) {
    const std::size_t kept = channels(operands.front());
    return append({std::move(operation), std::move(operands)}, kept);
}

Graph GraphBuilder::finish(std::vector<Value> outputs) {
    return {std::move(steps_), std::move(outputs)};
}

Value GraphBuilder::append(neural::Step step, std::size_t channels) {
    steps_.push_back(std::move(step));
    channels_.push_back(channels);
    return steps_.size() - 1;
}

std::vector<float> GraphBuilder::list(const std::string& name, std::size_t size) const {
    const std::span<const float> numbers = weights_.array(name, {size});
    return {numbers.begin(), numbers.end()};
}

}  // namespace keyreel::pretrained
