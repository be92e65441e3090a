#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/pending_file.hpp"
#include "core/threads.hpp"
#include "evaluate/feature_cache.hpp"
#include "job/inputs.hpp"
#include "keyreel/autoencoder.hpp"
#include "keyreel/training.hpp"
#include "learn/encoder.hpp"
#include "learn/encoder_checkpoint.hpp"
#include "learn/model.hpp"
#include "methods/encoder_pictures.hpp"
#include "output/image_file.hpp"
#include "output/reconstruction_sheet.hpp"

namespace keyreel {
namespace {

void check_encoder_recipe(const EncoderRecipe& recipe) {
    const auto require = [](std::string_view what, double value, int least, int most) {
        if (least <= value && value <= most) return;
        throw OptionError(
            fmt::format("{} must be from {} to {}, not {}", what, least, most, value));
    };
    require("each side of --size", recipe.width, min_encoder_side, max_encoder_side);
    require("each side of --size", recipe.height, min_encoder_side, max_encoder_side);
    require("--steps", recipe.steps, 1, max_encoder_steps);
    require("--batch", recipe.batch, 1, max_encoder_batch);
    require("--gradient-weight", recipe.gradient_weight, 0, max_gradient_weight);
}

void check_not_an_input(const std::filesystem::path& file, const std::vector<FoundVideo>& videos) {
    for (const FoundVideo& video : videos) {
        std::error_code unknown;
        if (std::filesystem::equivalent(file, video.input(), unknown)) {
            throw OutputError(file.string() + ": is one of the videos; choose another name");
        }
    }
}

/// The pictures to learn from. Each video gets an equal share of a bounded number, and hands on
/// what it can't fill.
struct EncoderFootage {
    learn::EncoderPictures pictures;
    std::vector<std::string> hashes;  ///< Of the videos that are files.
    EncoderOutset outset;

    EncoderFootage(const std::vector<FoundVideo>& videos, media::Size size, const RunOptions& run) {
        constexpr std::size_t most_pictures = 3000;
        constexpr std::size_t most_bytes = 256 << 20;
        const std::size_t most =
            std::min(most_pictures, most_bytes / (plane_count * size.width * size.height));
        for (std::size_t index = 0; index < videos.size(); ++index) {
            const std::size_t due = (most * (index + 1) / videos.size()) - pictures.moving.size();
            try {
                if (!videos[index].error.empty()) throw InputError(videos[index].error);
                if (due > 0) add(videos[index], due, size, run);
            } catch (const InputError& error) {
                if (!is_passed_over(videos[index], error)) outset.errors.emplace_back(error.what());
            }
        }
        outset.frames = pictures.moving.size();
    }

    void add(const FoundVideo& found, std::size_t most, media::Size size, const RunOptions& run) {
        media::Video video(found.recording, run);
        learn::EncoderPictures own =
            methods::sample_planes(video, methods::frames_to_learn_from(video), most, size);
        const Summary met = video.summary();
        std::error_code unknown;
        if (std::filesystem::is_regular_file(found.input(), unknown)) {
            hashes.push_back(evaluate::content_hash(found.input(), run.stop));
        }
        std::ranges::move(own.moving, std::back_inserter(pictures.moving));
        std::ranges::move(own.idle, std::back_inserter(pictures.idle));
        for (const std::string& warning : met.warnings) {
            outset.warnings.push_back(fmt::format("{}: {}", met.source.path, warning));
        }
        outset.damaged |= !met.lost.empty();
        ++outset.videos;
    }
};

[[noreturn]] void refuse_footage(const std::vector<std::string>& errors, const std::string& input) {
    if (errors.empty()) throw InputError(job::no_videos_in(input));
    if (errors.size() == 1) throw InputError(errors.front());
    throw InputError(errors.front() + "; no other input can be used either");
}

/// Saves the state after each round, and when asked to stop.
void fit_with_checkpoints(learn::EncoderFit& fit, const learn::EncoderCheckpoint& checkpoint,
                          const RunOptions& run, const EncoderListener& listener) {
    Progress progress(run, "training");
    const int first = fit.steps_done();
    while (!fit.finished()) {
        try {
            progress.update(fit.share_done());
        } catch (const Cancelled&) {
            if (fit.steps_done() > first) checkpoint.save(fit.state());
            throw;
        }
        fit.step();
        if (fit.steps_done() % learn::encoder_round != 0 && !fit.finished()) continue;
        checkpoint.save(fit.state());
        if (listener.on_loss) listener.on_loss(fit.steps_done(), fit.round_loss());
    }
}

Image draw_encoder_sheet(const learn::Encoder& encoder, std::span<const Planes> pictures,
                         output::Size size) {
    std::vector<output::Reconstruction> pairs(std::min<std::size_t>(pictures.size(), 8));
    for (std::size_t index = 0; index < pairs.size(); ++index) {
        const Planes& picture = pictures[((2 * index) + 1) * pictures.size() / (2 * pairs.size())];
        pairs[index] = {picture, encoder.reconstruct(picture)};
    }
    return output::draw_reconstructions(pairs, size);
}

}  // namespace

EncoderTraining train_encoder(const std::vector<std::string>& inputs,
                              const std::filesystem::path& file, const EncoderRecipe& recipe,
                              bool overwrite, const RunOptions& run,
                              const EncoderListener& listener) {
    if (inputs.empty()) throw OptionError("method multiview learns from videos; name at least one");
    check_encoder_recipe(recipe);
    const int threads = thread_count(run.threads);
    const std::filesystem::path sheet = file.string() + ".png";
    const std::filesystem::path unfinished = file.string() + ".checkpoint";
    check_model_file(file, overwrite);
    check_destination(sheet, overwrite);
    const std::vector<FoundVideo> videos = job::find_videos(inputs);
    for (const auto& written : {file, sheet, unfinished}) check_not_an_input(written, videos);
    learn::check_encoder_device(run.device);

    EncoderFootage footage(videos, {recipe.width, recipe.height}, run);
    if (footage.pictures.moving.empty()) refuse_footage(footage.outset.errors, inputs.front());
    const learn::EncoderCheckpoint checkpoint(unfinished, footage.pictures, recipe);
    learn::EncoderFit fit(footage.pictures, recipe, run.device, threads,
                          checkpoint.load(overwrite));
    footage.outset.steps_done = fit.steps_done();
    if (listener.on_start) listener.on_start(footage.outset);
    fit_with_checkpoints(fit, checkpoint, run, listener);

    const Model model(learn::Model{
        .recipe = {Method::multiview}, .videos = footage.hashes, .weights = fit.weights()});
    const std::string drawn = output::encode_image(
        draw_encoder_sheet({model.content().weights, run.device}, footage.pictures.moving,
                           {recipe.width, recipe.height}),
        ImageFormat::png);
    model.save(file, overwrite);
    save_file(sheet, drawn, overwrite);
    checkpoint.remove();
    return {model, sheet, fit.steps_done(), std::move(footage.outset)};
}

}  // namespace keyreel
