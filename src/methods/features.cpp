#include "methods/features.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "core/matrix.hpp"
#include "core/threads.hpp"
#include "features/coding.hpp"
#include "features/coding_score.hpp"
#include "features/fusion_score.hpp"
#include "features/importance.hpp"
#include "learn/model.hpp"
#include "methods/audio.hpp"
#include "methods/coding.hpp"
#include "methods/cue_reader.hpp"
#include "methods/fusion.hpp"
#include "methods/latent.hpp"
#include "methods/pixels.hpp"
#include "methods/seconds.hpp"

namespace keyreel {
namespace methods {
namespace {

std::vector<std::string> columns_of(const FeatureOptions& options) {
    if (options.set == FeatureSet::coding) return features::coding_feature_names();
    if (options.set == FeatureSet::fusion) return fusion_columns(options.fusion);
    return {features::cue_names.begin(), features::cue_names.end()};
}

void check_columns(const Model& model, std::span<const std::string> names) {
    if (const auto cause = misfit(model, names, /*coded_anew=*/false)) throw OptionError(*cause);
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
    check_columns(model, columns_of(*features));
    return *features;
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

Scores score_without_labels(const FeatureTable& table, Method method) {
    if (method == Method::fusion) return features::score_fusion(table);
    return method == Method::coding ? features::score_coding(table) : score_cues(table);
}

Scores smoothed_for(Method method, Scores scores) {
    if (method == Method::fusion) scores.chosen = smooth_choice(scores.chosen);
    return scores;
}

void check_network_use(const FeatureOptions& options, const RunOptions& run) {
    check_weights_use({&options, 1}, run);
    if (run.device != Device::cpu && !runs_a_network(options)) {
        throw OptionError("--device cuda is for features from a network, and none are asked for");
    }
}

/// Throws OptionError for what the set has no use for.
void check_extraction(const FeatureOptions& options, const RunOptions& run,
                      const std::optional<Model>& encoder) {
    const auto refuse_unless = [&](bool is_of_use, std::string_view option, std::string_view use) {
        if (is_of_use) return;
        throw OptionError(
            fmt::format("{} is for --set {}, not {}", option, use, to_string(options.set)));
    };
    refuse_unless(!options.reencode || options.set == FeatureSet::coding, "--reencode", "coding");
    refuse_unless(options.fusion.features == Fused::both || options.set == FeatureSet::fusion,
                  "--features", "fusion");
    refuse_unless(!encoder || options.set == FeatureSet::latent, "--model", "latent");
    if (encoder && encoder->method() != Method::multiview) {
        throw OptionError(fmt::format("--set latent takes a model of method multiview, not {}",
                                      to_string(encoder->method())));
    }
    check_use(sets_of(options), options.fusion);
    check_network_use(options, run);
}

}  // namespace

FeatureSet features_of(Method method) {
    if (method == Method::fusion) return FeatureSet::fusion;
    if (method == Method::multiview) return FeatureSet::latent;
    return method == Method::coding ? FeatureSet::coding : FeatureSet::automatic;
}

bool runs_a_network(const FeatureOptions& options) {
    return options.set == FeatureSet::latent || needs_networks(sets_of(options), options.fusion);
}

void check_weights_use(std::span<const FeatureOptions> measured, const RunOptions& run) {
    const auto is_pretrained = [](const FeatureOptions& options) {
        return needs_networks(sets_of(options), options.fusion);
    };
    if (!run.weights.empty() && std::ranges::none_of(measured, is_pretrained)) {
        throw OptionError("--weights is for deep features and objects, and none are asked for");
    }
}

std::vector<std::string> column_names(const FeatureTable& table) {
    std::vector<std::string> names;
    for (const FeatureTable::Column& column : table.columns()) names.push_back(column.name);
    return names;
}

std::optional<std::string> misfit(const Model& model, std::span<const std::string> columns,
                                  bool coded_anew) {
    const learn::Inputs& inputs = model.content().inputs;
    if (!std::ranges::equal(inputs.columns, columns)) {
        return fmt::format(
            "the model learned from {} features, and gets {} other features; train it again",
            inputs.columns.size(), columns.size());
    }
    if (coded_anew && inputs.features && !inputs.features->reencode) {
        return "the model learned from HEVC as it is, and this video would have to be coded anew; "
               "train the model with --reencode";
    }
    return std::nullopt;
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
        case FeatureSet::fusion:
            return measure_fusion(video, options.fusion);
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
    const FeatureOptions options =
        model ? checked_features(*model, method)
              : FeatureOptions{features_of(method), false, fusion.value_or(FusionOptions{})};
    check_network_use(options, video.run());
    if (!model || options.set != FeatureSet::coding || options.reencode) {
        return measure(video, options).table;
    }
    if (auto table = read_as_coded(video)) return std::move(*table);
    throw InputError(fmt::format("{}: {}", video.source().path,
                                 misfit(*model, columns_of(options), true).value_or("")));
}

void show_for_cues(media::Video& video, const Onlooker::See& see) {
    // A draft is less sharp, and sharpness is a cue.
    show_to({media::every_frame(video.selection()), see}, video, "measuring",
            media::Quality::exact);
}

Scores score(const FeatureTable& table, Method method, const std::optional<Model>& model,
             int threads) {
    if (model) {
        check_model(*model, method);
        check_columns(*model, column_names(table));
        return score_by(model->content(), table, threads);
    }
    return smoothed_for(method, score_without_labels(table, method));
}

Scores score_by(const learn::Model& model, const FeatureTable& table, int threads) {
    return smoothed_for(model.recipe.method,
                        learn::predict(model, to_matrix(table), thread_count(threads)));
}

}  // namespace methods

Features extract_features(const Recording& recording, const FeatureOptions& options,
                          const RunOptions& run, const std::optional<Model>& encoder) {
    methods::check_extraction(options, run, encoder);
    media::Video video(recording, run);
    return methods::measure(video, options, encoder);
}

}  // namespace keyreel
