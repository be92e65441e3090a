#include "neural/pretrained.hpp"

#include "neural/module.hpp"
#include "neural/pretrained_layer.hpp"
#include "neural/torch.hpp"

#include <ATen/ops/cat.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/scaled_dot_product_attention.h>

#include <functional>

namespace keyreel::neural {
namespace {

/// A step, ready to run on the network's inputs and its own operands.
using TorchStep = std::function<at::Tensor(at::TensorList inputs, at::TensorList operands)>;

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
        return [ready = std::make_shared<TorchLayer>(layer, device, type)](
                   at::TensorList, at::TensorList operands) { return ready->run(operands); };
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
                return tokens.flatten(1, 2)
                    .unflatten(2, sizes_of(attention.heads, -1))
                    .transpose(1, 2);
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
                const Sizes sizes =
                    sizes_of(shape.count, shape.height, shape.width, shape.channels);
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
            results.reserve(outputs_.size());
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
