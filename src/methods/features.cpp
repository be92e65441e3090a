#include "methods/features.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <functional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "core/matrix.hpp"
#include "core/threads.hpp"
#include "features/coding.hpp"
#include "features/coding_score.hpp"
#include "features/importance.hpp"
#include "learn/model.hpp"
#include "methods/audio.hpp"
#include "methods/coding.hpp"
#include "methods/cue_reader.hpp"
#include "methods/latent.hpp"
#include "methods/pixels.hpp"
#include "methods/seconds.hpp"

namespace keyreel {
namespace methods {
namespace {

std::vector<std::string> columns_of(FeatureSet set) {
    if (set == FeatureSet::coding) return features::coding_feature_names();
    return {features::cue_names.begin(), features::cue_names.end()};
}

void check_columns(const Model& model, const std::ranges::range auto& names) {
    if (!std::ranges::equal(model.content().inputs.columns, names)) {
        throw OptionError(fmt::format(
            "the model learned from other features than method {} measures; train it again",
            to_string(model.method())));
    }
}

void check_method(const Model& model, Method method) {
    if (model.method() != method) {
        throw OptionError(fmt::format("the model is for method {}, not {}; leave out --method",
                                      to_string(model.method()), to_string(method)));
    }
}

/// How the model's features were measured.
FeatureOptions checked_features(const Model& model, Method method) {
    check_method(model, method);
    const std::optional<FeatureOptions>& features = model.content().inputs.features;
    if (!features) {
        throw OptionError(
            "the model learned from a data set's stored features, which cannot be measured in a "
            "video; train it on videos");
    }
    check_columns(model, columns_of(features_of(method)));
    return {features_of(method), features->reencode};
}

Features measure_cues(media::Video& video) {
    CueReader reader(video);
    show_for_cues(video, std::bind_front(&CueReader::see, &reader));
    Summary met = video.summary();
    return {reader.reading().cues.table, {}, std::move(met.lost), std::move(met.warnings)};
}

Scores score_cues(const FeatureTable& table) {
    const std::vector<double> importance = features::score_importance(table);
    Scores scores{.values = {importance.begin(), importance.end()}};
    scores.chosen = highest_of(scores.values);
    return scores;
}

}  // namespace

FeatureSet features_of(Method method) {
    return method == Method::coding ? FeatureSet::coding : FeatureSet::automatic;
}

void check_model(const Model& model, Method method) {
    check_method(model, method);
    if (method != Method::multiview) (void)checked_features(model, method);
}

Features measure(media::Video& video, const FeatureOptions& options,
                 const std::optional<Model>& encoder) {
    switch (options.set) {
        case FeatureSet::coding:
            return measure_coding(video, options.reencode);
        case FeatureSet::audio:
            return measure_audio(video);
        case FeatureSet::visual:
            return measure_seconds(video, {.visual = true}, options.fusion);
        case FeatureSet::deep:
            return measure_seconds(video, {.deep = true}, options.fusion);
        case FeatureSet::latent:
            return measure_latent(video, encoder);
        case FeatureSet::pixels:
            return measure_pixels(video);
        default:
            return measure_cues(video);
    }
}

FeatureTable measure_for(media::Video& video, Method method, const std::optional<Model>& model,
                         const std::optional<FusionOptions>& fusion) {
    if (!model)
        return measure(video, {features_of(method), false, fusion.value_or(FusionOptions{})}).table;
    const FeatureOptions options = checked_features(*model, method);
    if (options.set != FeatureSet::coding || options.reencode) return measure(video, options).table;
    if (auto table = read_as_coded(video)) return std::move(*table);
    throw InputError(fmt::format(
        "{}: the model learned from HEVC as it is, and this {} video would have to be coded anew; "
        "train the model with --reencode",
        video.source().path, video.source().codec));
}

void show_for_cues(media::Video& video, const Onlooker::See& see) {
    // A draft is less sharp, and sharpness is a cue.
    show_to({media::every_frame(video.selection()), see}, video, "measuring",
            media::Quality::exact);
}

Scores score(const FeatureTable& table, Method method, const std::optional<Model>& model,
             int threads) {
    if (!model) return method == Method::coding ? features::score_coding(table) : score_cues(table);
    check_model(*model, method);
    check_columns(*model, table.columns() | std::views::transform(&FeatureTable::Column::name));
    return learn::predict(model->content(), to_matrix(table), thread_count(threads));
}

}  // namespace methods

Features extract_features(const Recording& recording, const FeatureOptions& options,
                          const RunOptions& run, const std::optional<Model>& encoder) {
    if (options.reencode && options.set != FeatureSet::coding) {
        throw OptionError(
            fmt::format("--reencode is for --set coding, not {}", to_string(options.set)));
    }
    media::Video video(recording, run);
    return methods::measure(video, options, encoder);
}

}  // namespace keyreel
