#include "learn/encoder_fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <utility>

#include "core/module.hpp"
#include "core/parallel_for.hpp"
#include "keyreel/error.hpp"
#include "learn/encoder.hpp"
#include "learn/encoder_start.hpp"
#include "neural/module.hpp"

namespace keyreel::learn {
namespace {

/// A smaller part would waste time on its own copy of the gradient, and more of them memory.
std::size_t parts_of_batch(int batch, Device device) {
    constexpr std::size_t planes_in_part = 8;
    constexpr std::size_t most_parts = 8;
    return device == Device::cuda ? 1 : std::min(block_count(batch, planes_in_part), most_parts);
}

/// Adam moves every weight alike. At the full rate, that drowns the dense layers' signal in the
/// steps of their many inputs, and lets biases shut the ReLUs to all faint objects.
double share_of_rate(const neural::Parameter& parameter) {
    return parameter.shape.size() == 4 ? 1 : 0.1;
}

/// Moves a view by up to a quarter of each side, around its edges. The network then knows an object
/// also where the training frames don't show one.
void shift_view(std::span<float> view, neural::AutoencoderShape shape, std::mt19937_64& random) {
    const auto offset = [&](std::int64_t side) {
        return (side + std::uniform_int_distribution(-side / 4, side / 4)(random)) % side;
    };
    std::ranges::rotate(view, view.begin() + (offset(shape.height) * shape.width));
    const std::int64_t across = offset(shape.width);
    for (auto row = view.begin(); row != view.end(); row += shape.width) {
        std::rotate(row, row + across, row + shape.width);
    }
}

}  // namespace

EncoderFit::EncoderFit(const EncoderPictures& pictures, const EncoderRecipe& recipe, Device device,
                       int threads, std::optional<EncoderState> state)
    : pictures_(pictures.moving),
      recipe_(recipe),
      threads_(device == Device::cuda ? 1 : threads),
      parts_(parts_of_batch(recipe.batch, device)),
      views_({recipe.width, recipe.height}, pictures),
      losses_(state ? state->losses : std::vector<float>()),
      schedule_(recipe.steps, losses_) {
    const neural::AutoencoderShape shape = views_.shape();
    const neural::AdamState adam =
        state ? std::move(state->adam)
              : neural::AdamState{starting_network(shape, recipe.seed), zero_network(shape),
                                  zero_network(shape)};
    trainer_ = load_module<neural::Module>().autoencoders().train(shape, adam, parts_, device);
}

/// They depend on the seed, the step and the part alone.
std::vector<float> EncoderFit::draw_planes(std::size_t part) const {
    std::seed_seq seeds{recipe_.seed, recipe_.seed >> 32, losses_.size(), part};
    std::mt19937_64 random(seeds);
    // Each draw has its own slice of all planes, which steadies the loss from step to step.
    const std::size_t planes = pictures_.size() * plane_count;
    const std::size_t batch = recipe_.batch;
    std::vector<float> drawn;
    for (std::size_t slice = part; slice < batch; slice += parts_) {
        const std::size_t plane = ((slice * planes) + (random() % planes)) / batch;
        views_.append(pictures_[plane / plane_count], plane % plane_count, drawn);
        shift_view(std::span(drawn).last(views_.shape().pixels()), views_.shape(), random);
    }
    return drawn;
}

void EncoderFit::step() {
    const int now = steps_done();
    const neural::LossTerms terms{.gradient = recipe_.gradient_weight,
                                  .guard = 4 * (1 + recipe_.gradient_weight)};
    const auto batch_size = static_cast<double>(recipe_.batch * views_.shape().pixels());
    std::vector<double> shares(parts_);
    parallel_for(parts_, threads_, [&](std::size_t part) {
        const std::vector<float> planes = draw_planes(part);
        shares[part] = trainer_->differentiate(part, planes, planes.size() / batch_size, terms);
    });
    const double loss = std::accumulate(shares.begin(), shares.end(), 0.0);
    if (!std::isfinite(loss))
        throw Error("the autoencoder's training diverged; try another --seed");

    const std::vector<neural::Parameter> parameters = views_.shape().parameters();
    parallel_for(parameters.size(), threads_, [&](std::size_t index) {
        trainer_->update(index, schedule_.rate(now) * share_of_rate(parameters[index]), now);
    });
    losses_.push_back(static_cast<float>(loss));
    schedule_ = {recipe_.steps, losses_};
}

double EncoderFit::round_loss() const {
    const int count = ((steps_done() - 1) % encoder_round) + 1;
    return std::accumulate(losses_.end() - count, losses_.end(), 0.0) / count;
}

Weights EncoderFit::weights() const { return encoder_weights(views_, trainer_->state().weights); }

}  // namespace keyreel::learn
