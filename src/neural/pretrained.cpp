#include "neural/pretrained.hpp"

#include "neural/module.hpp"
#include "neural/torch.hpp"

#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/scaled_dot_product_attention.h>

#include <array>
#include <functional>
#include <optional>

// Between steps a tensor is indexed as `Maps` are: by map, row, column and channel.

namespace keyreel::neural {
namespace {

using Sizes = std::vector<std::int64_t>;

template <class... Size>
Sizes sizes_of(Size... size) {
    return {static_cast<std::int64_t>(size)...};
}

Sizes square_of(std::size_t side) { return sizes_of(side, side); }

/// These two change the order of the indices, and move no numbers.
at::Tensor channels_first(const at::Tensor& maps) { return maps.permute({0, 3, 1, 2}); }
at::Tensor channels_last(const at::Tensor& maps) { return maps.permute({0, 2, 3, 1}); }

/// One of oneDNN's fused operators, which have no header. Absent from some builds of libtorch.
std::optional<c10::OperatorHandle> find_fused(const char* name, const char* overload = "") {
    return c10::Dispatcher::singleton().findSchema({std::string("mkldnn::") + name, overload});
}

at::Tensor call_fused(const c10::OperatorHandle& fused, torch::jit::Stack arguments) {
    fused.callBoxed(arguments);
    return arguments.front().toTensor();
}

/// A step, ready to run on the network's inputs and its own operands.
using TorchStep = std::function<at::Tensor(at::TensorList inputs, at::TensorList operands)>;

/// With libtorch's ordinary operators, on any device.
TorchStep plain_convolution(const op::Convolution& layer, const at::Tensor& weights,
                            const at::Tensor& biases) {
    return [weights, biases, window = layer.window, activation = layer.activation](
               at::TensorList, at::TensorList operands) {
        at::Tensor sums = channels_last(at::conv2d(channels_first(operands[0]), weights, biases,
                                                   square_of(window.stride),
                                                   square_of(window.padding)));
        if (operands.size() > 1) sums.add_(operands[1]);
        if (activation == op::Activation::relu) sums.relu_();
        return activation == op::Activation::gelu ? at::gelu(sums) : sums;
    };
}

/// In one pass of oneDNN, on weights laid out for it beforehand. Empty if libtorch has no oneDNN.
TorchStep fused_convolution(const op::Convolution& layer, const at::Tensor& weights,
                            const at::Tensor& biases) {
    const auto reorder = find_fused("_reorder_convolution_weight");
    const auto unary = find_fused("_convolution_pointwise");
    const auto binary = find_fused("_convolution_pointwise", "binary");
    if (!reorder || !unary || !binary) return {};

    const Sizes padding = square_of(layer.window.padding);
    const Sizes stride = square_of(layer.window.stride);
    const Sizes dilation = square_of(1);
    const std::size_t side = 14 * layer.window.stride;  // Only a guide to the layout.
    const at::Tensor packed = call_fused(
        *reorder, {weights, padding, stride, dilation, 1, sizes_of(1, layer.inputs, side, side)});
    constexpr std::array activations{"none", "relu", "gelu"};
    const std::string activation = activations.at(static_cast<std::size_t>(layer.activation));
    return [=, alone = *unary, summed = *binary](at::TensorList, at::TensorList operands) {
        const c10::List<std::optional<at::Scalar>> no_scalars;
        const at::Tensor maps = channels_first(operands[0]);
        return channels_last(
            operands.size() == 1
                ? call_fused(alone, {maps, packed, biases, padding, stride, dilation, 1, activation,
                                     no_scalars, "none"})
                : call_fused(summed,
                             {maps, channels_first(operands[1]), packed, biases, padding, stride,
                              dilation, 1, "add", c10::IValue(), activation, no_scalars, "none"}));
    };
}

/// Makes each kind of operation ready to run.
struct TorchSteps {
    at::Device device;
    at::ScalarType type;

    [[nodiscard]] at::Tensor placed(const at::Tensor& numbers) const {
        return numbers.to(device, type, /*non_blocking=*/false, /*copy=*/true);
    }

    TorchStep operator()(op::Input input) const {
        return [input](at::TensorList inputs, at::TensorList) { return inputs[input.number]; };
    }

    TorchStep operator()(const op::Constant& constant) const {
        const at::Tensor row =
            placed(borrow(constant.values)).view(sizes_of(1, 1, -1, constant.channels));
        return [row](at::TensorList inputs, at::TensorList) {
            return row.repeat({inputs[0].size(0), 1, 1, 1});
        };
    }

    TorchStep operator()(const op::Convolution& layer) const {
        const std::size_t size = layer.window.size;
        const at::Tensor weights =
            borrow(layer.weights)
                .view(sizes_of(layer.outputs, layer.inputs, size, size))
                .mul(borrow(layer.factors).view({-1, 1, 1, 1}))
                .to(device, type, false, false, at::MemoryFormat::ChannelsLast);
        const at::Tensor biases = placed(borrow(layer.biases));
        if (device.is_cpu() && (type == at::kFloat || cpu_has_bfloat16())) {
            if (TorchStep fused = fused_convolution(layer, weights, biases)) return fused;
        }
        return plain_convolution(layer, weights, biases);
    }

    TorchStep operator()(op::MaxPool pool) const {
        return [window = pool.window](at::TensorList, at::TensorList operands) {
            return channels_last(at::max_pool2d(channels_first(operands[0]), square_of(window.size),
                                                square_of(window.stride),
                                                square_of(window.padding)));
        };
    }

    TorchStep operator()(op::Mean /*mean*/) const {
        return [](at::TensorList, at::TensorList operands) {
            return operands[0].mean(at::IntArrayRef{1, 2}, /*keepdim=*/true);
        };
    }

    TorchStep operator()(op::FirstPixel /*first*/) const {
        return [](at::TensorList, at::TensorList operands) {
            return operands[0].narrow(1, 0, 1).narrow(2, 0, 1).contiguous();
        };
    }

    TorchStep operator()(op::Join /*join*/) const {
        return [](at::TensorList, at::TensorList operands) {
            return at::cat({operands[0].flatten(1, 2), operands[1].flatten(1, 2)}, 1).unsqueeze(1);
        };
    }

    TorchStep operator()(op::Sum /*sum*/) const {
        return [](at::TensorList, at::TensorList operands) {
            return operands[0].add(operands[1].reshape_as(operands[0]));
        };
    }

    TorchStep operator()(const op::LayerNorm& norm) const {
        return [gains = placed(borrow(norm.gains)), biases = placed(borrow(norm.biases)),
                epsilon = norm.epsilon](at::TensorList, at::TensorList operands) {
            return at::layer_norm(operands[0], gains.sizes(), gains, biases, epsilon);
        };
    }

    TorchStep operator()(op::Attention attention) const {
        return [attention](at::TensorList, at::TensorList operands) {
            const auto by_head = [&](const at::Tensor& tokens) {
                return tokens.flatten(1, 2).unflatten(2, sizes_of(attention.heads, -1)).transpose(1, 2);
            };
            return at::scaled_dot_product_attention(by_head(operands[0]), by_head(operands[1]),
                                                    by_head(operands[2]))
                .transpose(1, 2)
                .reshape_as(operands[0]);
        };
    }
};

class TorchRunner final : public Runner {
public:
    TorchRunner(const Graph& graph, TorchSteps maker)
        : maker_(maker), slots_(graph.slots()), outputs_(graph.outputs) {
        for (const Step& step : graph.steps) {
            steps_.emplace_back(std::visit(maker, step.operation), step.operands);
        }
    }

    [[nodiscard]] std::vector<Maps> run(std::span<const Maps> inputs) const override {
        return in_libtorch(1, [&] {
            std::vector<at::Tensor> given;
            for (const auto& [shape, values] : inputs) {
                const Sizes sizes = sizes_of(shape.count, shape.height, shape.width, shape.channels);
                given.push_back(maker_.placed(borrow(values)).view(sizes));
            }
            std::vector<at::Tensor> held(steps_.size());
            for (std::size_t index = 0; index < steps_.size(); ++index) {
                const auto& [step, values] = steps_[index];
                std::vector<at::Tensor> operands;
                for (const Value value : values) operands.push_back(held[slots_[value]]);
                held[slots_[index]].reset();
                held[slots_[index]] = step(given, operands);
            }
            std::vector<Maps> results;
            for (const Value output : outputs_) results.push_back(to_maps(held[slots_[output]]));
            return results;
        });
    }

private:
    static Maps to_maps(const at::Tensor& tensor) {
        const auto size = [&](int index) { return static_cast<std::size_t>(tensor.size(index)); };
        return {{size(0), size(1), size(2), size(3)}, to_vector(tensor.to(at::kFloat))};
    }

    TorchSteps maker_;
    std::vector<std::pair<TorchStep, std::vector<Value>>> steps_;
    std::vector<std::size_t> slots_;
    std::vector<Value> outputs_;
};

class TorchPretrained final : public Pretrained {
public:
    void check(Device device) const override { checked(device); }

    [[nodiscard]] std::unique_ptr<Runner> prepare(const Graph& graph, Device device,
                                                  FloatType type) const override {
        const TorchSteps maker{checked(device),
                               type == FloatType::bfloat16 ? at::kBFloat16 : at::kFloat};
        return in_libtorch(1, [&] { return std::make_unique<TorchRunner>(graph, maker); });
    }
};

}  // namespace

const Pretrained& pretrained_networks() {
    static const TorchPretrained networks;
    return networks;
}

}  // namespace keyreel::neural
