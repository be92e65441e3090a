#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "keyreel/analysis.hpp"

namespace keyreel {

inline constexpr int min_encoder_side = 16;
inline constexpr int max_encoder_side = 1024;
inline constexpr int max_encoder_steps = 1'000'000;
inline constexpr int max_encoder_batch = 1024;
inline constexpr int max_gradient_weight = 100;

/// How the multiview method's autoencoder is trained.
struct EncoderRecipe {
    int width = 320;  ///< Frames of any shape are stretched to this size.
    int height = 256;
    int steps = 5000;            ///< At most: training ends sooner once the loss is stable.
    int batch = 32;              ///< Colour planes in a step.
    double gradient_weight = 1;  ///< Of the gradients' error in the loss. 0: plain absolute error.
    std::uint64_t seed = 0;
};

/// What training sets out from.
struct EncoderOutset {
    std::size_t videos = 0;  ///< That it learns from.
    std::size_t frames = 0;
    int steps_done = 0;                 ///< By the interrupted run that this one resumes.
    std::vector<std::string> errors;    ///< "NAME: cause" for each input that is left out.
    std::vector<std::string> warnings;  ///< Each names its file.
    bool damaged = false;               ///< Some video was lost; a warning says which.
};

/// Told on the thread that made the call. Either may be empty.
struct EncoderListener {
    std::function<void(const EncoderOutset&)> on_start;
    /// Every few steps, and after the last: the mean loss of the steps since the last time.
    std::function<void(int steps_done, double loss)> on_loss;
};

struct EncoderTraining {
    Model model;
    std::filesystem::path sheet;  ///< A picture of frames beside their reconstructions.
    int steps = 0;
    EncoderOutset outset;
};

/// Trains an autoencoder on the moving stretches of `inputs`, which are videos or folders, and
/// writes it to `file` and its sheet to FILE.png. Meanwhile it keeps FILE.checkpoint, from which
/// the same call goes on after an interruption.
/// Throws OptionError, InputError if no input can be used, OutputError and Cancelled.
[[nodiscard]] EncoderTraining train_encoder(const std::vector<std::string>& inputs,
                                            const std::filesystem::path& file,
                                            const EncoderRecipe& recipe = {},
                                            bool overwrite = false, const RunOptions& run = {},
                                            const EncoderListener& listener = {});

}  // namespace keyreel
