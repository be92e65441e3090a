#include "methods/latent.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/parallel_for.hpp"
#include "keyreel/error.hpp"
#include "learn/encoder.hpp"
#include "learn/encoder_fit.hpp"
#include "learn/model.hpp"
#include "methods/encoder_pictures.hpp"

namespace keyreel::methods {
namespace {

/// The steps grow with the video, so that the fit never takes long against it.
EncoderRecipe short_recipe(const media::Video& video, std::size_t frames) {
    constexpr double steps_per_second = 4;
    constexpr double steps_per_frame = 2;
    constexpr double most_steps = 1000;
    const FrameRange selected = video.selection();
    const double seconds =
        video.index().seconds(selected.end) - video.index().seconds(selected.first);
    const double steps =
        std::min({steps_per_second * seconds, steps_per_frame * frames, most_steps});
    return {
        .width = 128, .height = 128, .steps = std::max(1, static_cast<int>(steps)), .batch = 16};
}

/// Gathers pictures until every thread has some batches to encode. Which pictures share a batch
/// does not depend on the number of threads, so neither do the codes.
class CodeBatcher {
public:
    CodeBatcher(const learn::Encoder& encoder, int threads, const CodeSink& sink)
        : encoder_(encoder),
          threads_(threads),
          batch_(std::clamp<std::size_t>(pixels_in_batch / encoder.shape().pixels(), 1, 16)),
          sink_(sink) {}

    void add(std::int64_t frame, Planes&& picture) {
        frames_.push_back(frame);
        pictures_.push_back(std::move(picture));
        if (frames_.size() == batch_ * batches_per_thread * threads_) flush();
    }

    void flush() {
        std::vector<std::vector<float>> codes(block_count(frames_.size(), batch_));
        parallel_blocks(frames_.size(), batch_, threads_, [&](std::size_t first, std::size_t end) {
            codes[first / batch_] =
                encoder_.encode(std::span(pictures_).subspan(first, end - first));
        });
        constexpr std::size_t length = learn::fused_code_length;
        for (std::size_t at = 0; at < frames_.size(); ++at) {
            sink_(frames_[at], std::span(codes[at / batch_]).subspan(at % batch_ * length, length));
        }
        frames_.clear();
        pictures_.clear();
    }

private:
    static constexpr std::size_t pixels_in_batch = 250'000;
    static constexpr std::size_t batches_per_thread = 4;

    const learn::Encoder& encoder_;
    int threads_;
    std::size_t batch_;  ///< In pictures.
    const CodeSink& sink_;
    std::vector<std::int64_t> frames_;
    std::vector<Planes> pictures_;
};

void check_latent_table_fits(const media::Video& video) {
    constexpr std::int64_t most_rows = 250'000;  // 3 GB.
    if (video.selection().size() <= most_rows) return;
    throw InputError(
        fmt::format("{}: a table of codes holds at most {} frames, not {}; take a part with --from "
                    "and --to",
                    video.source().path, most_rows, video.selection().size()));
}

}  // namespace

Model fit_encoder(media::Video& video, std::span<const std::int32_t> frames) {
    constexpr std::size_t most_pictures = 256;
    const Device device = video.run().device;
    learn::check_encoder_device(device);
    const EncoderRecipe recipe = short_recipe(video, frames.size());
    const learn::EncoderPictures pictures =
        sample_planes(video, frames, most_pictures, {recipe.width, recipe.height});
    learn::EncoderFit fit(pictures, recipe, device, video.threads());
    for (Progress progress(video.run(), "fitting"); !fit.finished(); fit.step()) {
        progress.update(fit.share_done());
    }
    return Model(learn::Model{.recipe = {Method::multiview}, .weights = fit.weights()});
}

void encode_frames(media::Video& video, const Model& encoder, std::span<const std::int32_t> frames,
                   const CodeSink& sink, const Onlooker::See& see) {
    if (encoder.method() != Method::multiview) {
        throw OptionError(fmt::format(
            "the model is for method {}; codes need one from `keyreel train --method multiview`",
            to_string(encoder.method())));
    }
    const learn::Encoder network(encoder.content().weights, video.run().device);
    const auto [width, height] = network.shape();
    CodeBatcher batcher(network, video.threads(), sink);
    read_planes(video, frames, {static_cast<int>(width), static_cast<int>(height)}, "encoding",
                std::bind_front(&CodeBatcher::add, &batcher), see);
    batcher.flush();
}

Features measure_latent(media::Video& video, const std::optional<Model>& encoder) {
    check_latent_table_fits(video);
    const Model model = encoder ? *encoder : fit_encoder(video, frames_to_learn_from(video));
    const std::vector<std::int32_t> frames = media::every_frame(video.selection());
    std::vector<double> times;
    std::vector<std::vector<float>> columns(learn::fused_code_length);
    for (std::vector<float>& column : columns) column.reserve(frames.size());
    const CodeSink add_row = [&](std::int64_t frame, std::span<const float> code) {
        times.push_back(video.index().seconds(frame));
        for (std::size_t at = 0; at < code.size(); ++at) columns[at].push_back(code[at]);
    };
    encode_frames(video, model, frames, add_row);
    if (times.empty()) {
        video.tolerate_damage();
        encode_frames(video, model, frames, add_row);
    }

    Summary met = video.summary();
    FeatureTable table(std::move(times));
    for (std::size_t at = 0; at < columns.size(); ++at) {
        table.add(fmt::format("{}_{}", "rgb"[at / neural::code_length], at % neural::code_length),
                  std::move(columns[at]));
    }
    return {std::move(table), {FeatureSet::latent}, std::move(met.lost), std::move(met.warnings)};
}

}  // namespace keyreel::methods
