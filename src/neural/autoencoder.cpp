#include "neural/autoencoder.hpp"

#include "neural/module.hpp"
#include "neural/torch.hpp"

#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/conv_transpose2d.h>
#include <ATen/ops/linear.h>

#include <algorithm>
#include <cmath>

namespace keyreel::neural {
namespace {

using ParameterTensors = std::vector<at::Tensor>;

/// Kernels are kept channels last, in which layout oneDNN needs no copy between the layers.
ParameterTensors parameters_on(at::Device device, AutoencoderShape shape,
                               const ParameterArrays& arrays) {
    ParameterTensors tensors;
    for (const Parameter& parameter : shape.parameters()) {
        const at::Tensor given = borrow(arrays[tensors.size()]).view(parameter.shape);
        const auto layout =
            given.dim() == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
        tensors.push_back(given.clone(layout).to(device));
    }
    return tensors;
}

ParameterArrays arrays_of(const ParameterTensors& tensors) {
    ParameterArrays arrays;
    for (const at::Tensor& tensor : tensors) arrays.push_back(to_vector(tensor));
    return arrays;
}

struct AutoencoderLayers {
    AutoencoderShape shape;
    ParameterTensors parameters;

    [[nodiscard]] const at::Tensor& weight(std::size_t layer) const {
        return parameters[2 * layer];
    }
    [[nodiscard]] const at::Tensor& bias(std::size_t layer) const {
        return parameters[(2 * layer) + 1];
    }

    [[nodiscard]] at::Tensor batch_of(std::span<const float> planes) const {
        return borrow(planes).view({-1, 1, shape.height, shape.width}).to(weight(0).device());
    }

    [[nodiscard]] at::Tensor encode(at::Tensor maps) const {
        for (std::size_t layer = 0; layer < code_layer; ++layer) {
            maps = at::conv2d(maps, weight(layer), bias(layer), /*stride=*/2, /*padding=*/1);
            maps.relu_();
        }
        return at::linear(maps.flatten(1), weight(code_layer), bias(code_layer));
    }

    [[nodiscard]] at::Tensor decode(const at::Tensor& codes) const {
        const AutoencoderShape smallest = shape.at_level(autoencoder_levels);
        at::Tensor maps =
            at::linear(codes, weight(expanding_layer), bias(expanding_layer))
                .view({-1, autoencoder_channels.back(), smallest.height, smallest.width});
        for (std::size_t level = autoencoder_levels; level-- > 0;) {
            const auto [width, height] = shape.at_level(level);
            const std::size_t layer = mirror_of(level);
            maps = at::conv_transpose2d(maps, weight(layer), bias(layer), /*stride=*/2,
                                        /*padding=*/1,
                                        /*output_padding=*/{1 - (height % 2), 1 - (width % 2)});
            if (level > 0) maps.relu_();
        }
        return maps;
    }
};

class TorchAutoencoder final : public Autoencoder {
public:
    explicit TorchAutoencoder(AutoencoderLayers layers) : layers_(std::move(layers)) {}

    [[nodiscard]] std::vector<float> encode(std::span<const float> planes) const override {
        return in_libtorch(1, [&] { return to_vector(layers_.encode(layers_.batch_of(planes))); });
    }

    [[nodiscard]] std::vector<float> decode(std::span<const float> codes) const override {
        return in_libtorch(1, [&] {
            const at::Tensor rows = borrow(codes).view({-1, code_length});
            return to_vector(layers_.decode(rows.to(layers_.weight(0).device())));
        });
    }

private:
    AutoencoderLayers layers_;
};

/// A difference to the left is the neighbour's to the right, so two directions stand for all four.
at::Tensor mixed_loss(const at::Tensor& error, double gradient_weight) {
    at::Tensor plain = error.abs().mean();
    if (gradient_weight == 0) return plain;
    const at::Tensor down = error.diff(1, /*dim=*/2).abs().mean();
    const at::Tensor across = error.diff(1, /*dim=*/3).abs().mean();
    return plain.add(down.add(across), gradient_weight / 2);
}

/// From 0 to 1.
double need_of_guard(double loss, double loss_of_zeros) {
    constexpr double safe = 0.7;
    constexpr double perilous = 0.9;
    if (loss >= perilous * loss_of_zeros) return 1;
    return std::max(0.0, ((loss / loss_of_zeros) - safe) / (perilous - safe));
}

class TorchAutoencoderTrainer final : public AutoencoderTrainer {
public:
    TorchAutoencoderTrainer(AutoencoderShape shape, const AdamState& state, std::size_t parts,
                            at::Device device)
        : layers_{shape, parameters_on(device, shape, state.weights)},
          momenta_(parameters_on(device, shape, state.momenta)),
          squares_(parameters_on(device, shape, state.squares)),
          gradients_(parts, ParameterTensors(momenta_.size())) {}

    double differentiate(std::size_t part, std::span<const float> planes, double share,
                         LossTerms terms) override {
        return in_libtorch(1, [&] {
            AutoencoderLayers tracked = layers_;
            for (at::Tensor& tensor : tracked.parameters) tensor = tensor.detach().requires_grad_();
            const at::Tensor batch = tracked.batch_of(planes);
            const at::Tensor error = tracked.decode(tracked.encode(batch)).sub(batch);
            at::Tensor goal = mixed_loss(error, terms.gradient);
            const auto loss = goal.item<double>();
            const auto loss_of_zeros = mixed_loss(batch, terms.gradient).item<double>();
            if (const double guard = terms.guard * need_of_guard(loss, loss_of_zeros); guard > 0) {
                goal = goal.add(error.norm(), guard / std::sqrt(error.numel()));
            }
            goal.mul(share).backward();
            for (std::size_t index = 0; index < tracked.parameters.size(); ++index) {
                gradients_[part][index] = tracked.parameters[index].grad();
            }
            return loss * share;
        });
    }

    void update(std::size_t parameter, double rate, int step) override {
        constexpr double beta1 = 0.9;
        constexpr double beta2 = 0.99;
        constexpr double eps = 1e-8;
        // Too small to move a weight. Without it an idle unit's moments decay into subnormal
        // numbers, which some processors take a hundred times as long over.
        constexpr double trace_of_decay = 1e-10;
        in_libtorch(1, [&] {
            const at::Tensor& sum = gradients_.front()[parameter];
            for (std::size_t part = 1; part < gradients_.size(); ++part) {
                sum.add_(gradients_[part][parameter]);
            }
            at::_fused_adam_(layers_.parameters[parameter], sum, momenta_[parameter],
                             squares_[parameter], {}, sum.new_full({}, step + 1), rate, beta1,
                             beta2, trace_of_decay, eps, /*amsgrad=*/false, /*maximize=*/false);
        });
    }

    [[nodiscard]] AdamState state() const override {
        return in_libtorch(1, [&] {
            return AdamState{arrays_of(layers_.parameters), arrays_of(momenta_),
                             arrays_of(squares_)};
        });
    }

private:
    AutoencoderLayers layers_;
    ParameterTensors momenta_;
    ParameterTensors squares_;
    std::vector<ParameterTensors> gradients_;  ///< Of each part.
};

class TorchAutoencoders final : public Autoencoders {
public:
    [[nodiscard]] std::unique_ptr<Autoencoder> load(AutoencoderShape shape,
                                                    const ParameterArrays& weights,
                                                    Device device) const override {
        const at::Device place = checked(device);
        return in_libtorch(1, [&] {
            return std::make_unique<TorchAutoencoder>(
                AutoencoderLayers{shape, parameters_on(place, shape, weights)});
        });
    }

    [[nodiscard]] std::unique_ptr<AutoencoderTrainer> train(AutoencoderShape shape,
                                                            const AdamState& state,
                                                            std::size_t parts,
                                                            Device device) const override {
        const at::Device place = checked(device);
        return in_libtorch(1, [&] {
            return std::make_unique<TorchAutoencoderTrainer>(shape, state, parts, place);
        });
    }

    void check(Device device) const override { checked(device); }
};

}  // namespace

const Autoencoders& torch_autoencoders() {
    static const TorchAutoencoders autoencoders;
    return autoencoders;
}

}  // namespace keyreel::neural
