#include "neural/module.hpp"

#include "neural/torch.hpp"

#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/conv1d.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/lstm.h>

namespace keyreel::neural {
namespace {

constexpr double momentum_decay = 0.9;
constexpr double square_decay = 0.99;
constexpr double epsilon = 1e-8;
constexpr double weight_decay = 0.1;
constexpr double greatest_gradient = 1;  ///< Its Euclidean length.

/// The parameters, as views of `weights`. The optimiser then has a single tensor to update.
std::vector<at::Tensor> unpack(const Architecture& architecture, const at::Tensor& weights) {
    const std::vector<Parameter> parameters = architecture.parameters();
    std::vector<std::int64_t> sizes(parameters.size());
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        sizes[index] = parameters[index].size();
    }
    std::vector<at::Tensor> views = weights.split_with_sizes(sizes);
    for (std::size_t index = 0; index < views.size(); ++index) {
        views[index] = views[index].view(parameters[index].shape);
    }
    return views;
}

/// `rows` and the result are by window, then row.
at::Tensor recur(const at::Tensor& rows, at::TensorList parameters) {
    const at::Tensor rest = rows.new_zeros({lstm_layers, rows.size(0), lstm_units});
    return std::get<0>(at::lstm(rows, {rest, rest}, parameters, /*has_biases=*/true, lstm_layers,
                                /*dropout=*/0, /*train=*/parameters.front().requires_grad(),
                                /*bidirectional=*/false, /*batch_first=*/true));
}

at::Tensor convolve(const at::Tensor& rows, at::TensorList parameters) {
    return at::conv1d(rows.transpose(1, 2), parameters[0], parameters[1], /*stride=*/1,
                      /*padding=*/cnn_kernel / 2)
        .relu()
        .transpose(1, 2);
}

/// The log-odds of all rows, on the device that holds `weights`.
at::Tensor forward(const Architecture& architecture, const at::Tensor& weights,
                   const Windows& windows) {
    const at::Tensor rows = borrow(windows.values)
                                .view({windows.count, windows.length, architecture.columns})
                                .to(weights.device());
    const std::vector<at::Tensor> parameters = unpack(architecture, weights);
    const at::TensorList body(parameters.data(), parameters.size() - 2);
    const at::Tensor hidden =
        architecture.kind == Architecture::Kind::lstm ? recur(rows, body) : convolve(rows, body);
    return at::linear(hidden, parameters[body.size()], parameters.back()).flatten();
}

class AdamTrainer final : public Trainer {
public:
    AdamTrainer(const Architecture& architecture, at::Tensor weights, int threads)
        : architecture_(architecture),
          threads_(threads),
          weights_(std::move(weights)),
          momentum_(weights_.new_zeros(weights_.sizes())),
          squares_(momentum_.clone()),
          steps_(weights_.new_zeros({})) {}

    void learn(const Lesson& lesson, double rate) override {
        in_libtorch(threads_, [&] {
            const at::Tensor gradient = gradient_of_loss(lesson);
            gradient.div_(gradient.norm().div(greatest_gradient).clamp_min(1));
            steps_.add_(1);
            at::_fused_adamw_(weights_, gradient, momentum_, squares_, {}, steps_, rate,
                              momentum_decay, square_decay, weight_decay, epsilon,
                              /*amsgrad=*/false, /*maximize=*/false);
        });
    }

    [[nodiscard]] std::vector<float> weights() const override {
        return in_libtorch(threads_, [&] { return to_vector(weights_); });
    }

private:
    [[nodiscard]] at::Tensor gradient_of_loss(const Lesson& lesson) const {
        const at::Tensor tracked = weights_.detach().requires_grad_();
        at::binary_cross_entropy_with_logits(forward(architecture_, tracked, lesson.windows),
                                             borrow(lesson.targets).to(tracked.device()),
                                             borrow(lesson.shares).to(tracked.device()), {},
                                             at::Reduction::Sum)
            .backward();
        return tracked.grad();
    }

    Architecture architecture_;
    int threads_;
    at::Tensor weights_;
    at::Tensor momentum_;
    at::Tensor squares_;
    at::Tensor steps_;
};

class TorchModule final : public Module {
public:
    [[nodiscard]] std::unique_ptr<Trainer> start_training(const Architecture& architecture,
                                                          std::span<const float> weights,
                                                          Device device,
                                                          int threads) const override {
        const at::Device place = checked(device);
        return in_libtorch(threads, [&] {
            return std::make_unique<AdamTrainer>(architecture, borrow(weights).clone().to(place),
                                                 threads);
        });
    }

    [[nodiscard]] std::vector<float> log_odds(const Architecture& architecture,
                                              std::span<const float> weights,
                                              const Windows& windows) const override {
        return in_libtorch(
            1, [&] { return to_vector(forward(architecture, borrow(weights), windows)); });
    }

    [[nodiscard]] const Pretrained& pretrained() const override { return pretrained_networks(); }
    [[nodiscard]] const Autoencoders& autoencoders() const override { return torch_autoencoders(); }
};

}  // namespace
}  // namespace keyreel::neural

extern "C" [[gnu::visibility("default")]] const keyreel::neural::Module* keyreel_module() {
    static const keyreel::neural::TorchModule module;
    return &module;
}
