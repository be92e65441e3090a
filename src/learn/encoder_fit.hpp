#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "keyreel/autoencoder.hpp"
#include "learn/encoder_schedule.hpp"
#include "learn/encoder_views.hpp"
#include "neural/autoencoder.hpp"

namespace keyreel::learn {

/// How far a fit has come.
struct EncoderState {
    neural::AdamState adam;
    std::vector<float> losses;  ///< One for each step done.
};

/// An autoencoder under training. On the CPU its result is the same at any thread count.
class EncoderFit {
public:
    /// `pictures` have the recipe's size and must outlive this. `state` is
    /// from a fit of the same pictures and recipe. Throws OptionError if there is no such device.
    EncoderFit(const EncoderPictures& pictures, const EncoderRecipe& recipe, Device device,
               int threads, std::optional<EncoderState> state = {});

    [[nodiscard]] int steps_done() const { return static_cast<int>(losses_.size()); }
    [[nodiscard]] bool finished() const { return steps_done() >= schedule_.steps(); }
    [[nodiscard]] double share_done() const { return 1.0 * steps_done() / schedule_.steps(); }

    void step();

    /// The mean loss of the round that the last step belongs to.
    [[nodiscard]] double round_loss() const;

    [[nodiscard]] EncoderState state() const { return {trainer_->state(), losses_}; }

    /// As a model stores them.
    [[nodiscard]] Weights weights() const;

private:
    [[nodiscard]] std::vector<float> draw_planes(std::size_t part) const;

    std::span<const Planes> pictures_;
    EncoderRecipe recipe_;
    int threads_;
    std::size_t parts_;  ///< Of a batch. Each is one thread's task.
    Views views_;
    std::vector<float> losses_;
    EncoderSchedule schedule_;
    std::unique_ptr<neural::AutoencoderTrainer> trainer_;
};

}  // namespace keyreel::learn
