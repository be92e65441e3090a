#include "evaluate/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/threads.hpp"
#include "keyreel/error.hpp"
#include "learn/model.hpp"
#include "methods/features.hpp"
#include "methods/fusion.hpp"

namespace keyreel::evaluate {
namespace {

/// Those of the fusion method, once for each choice of features.
std::vector<FusionOptions> fusions_of(const Comparison& comparison) {
    std::vector<FusionOptions> fusions;
    fusions.reserve(comparison.fused.size());
    for (const Fused features : comparison.fused) {
        fusions.push_back({features, comparison.backbone, comparison.object_rate});
    }
    if (fusions.empty()) fusions.push_back({{}, comparison.backbone, comparison.object_rate});
    return fusions;
}

/// Refuses the options for measuring that none of `methods` has use for.
void check_measuring(const Study& study, std::span<const Method> methods,
                     std::span<const FusionOptions> fusions) {
    if (study.reencode && std::ranges::count(methods, Method::coding) == 0) {
        throw OptionError("--reencode is for method coding");
    }
    methods::SecondSets all;
    for (const FusionOptions& fusion : fusions) {
        if (std::ranges::count(methods, Method::fusion) == 0 && fusion != FusionOptions{}) {
            throw OptionError("--features, --backbone and --object-rate are for method fusion");
        }
        all = methods::joined(all, methods::sets_of({.set = FeatureSet::fusion, .fusion = fusion}));
    }
    methods::check_use(all, fusions.front());
}

void check_networks(const Study& study, std::span<const Learner> learners,
                    std::span<const FeatureOptions> measured) {
    methods::check_weights_use(measured, study.run);
    if (study.device != Device::cpu && std::ranges::none_of(learners, is_network) &&
        std::ranges::none_of(measured, methods::runs_a_network)) {
        throw OptionError(
            "--device cuda is for the learners lstm and cnn, and for features from a network");
    }
}

void check_grid(const Study& study, const Comparison& comparison) {
    if (comparison.folds < 2) throw OptionError("there must be at least 2 folds");
    if (comparison.subsamplers.empty() || comparison.stepwise.empty() ||
        comparison.augmented.empty()) {
        throw OptionError("a grid needs a setting each of subsampler, stepwise and augmented");
    }
    const Comparison plain;
    if (comparison.augmented != plain.augmented && study.augment.empty()) {
        throw OptionError("--augmented needs data sets from --augment");
    }
    if (comparison.learners.empty() &&
        (!study.augment.empty() || comparison.subsamplers != plain.subsamplers ||
         comparison.stepwise != plain.stepwise || comparison.nested)) {
        throw OptionError("--augment, --subsampler, --stepwise and --nested need a --learner");
    }
    if (!comparison.learners.empty() &&
        std::ranges::count(comparison.methods, Method::multiview) > 0) {
        throw OptionError("method multiview takes no --learner; evaluate it by itself");
    }
}

std::string name_of(const Source& source, const Recipe& recipe) {
    std::string name = fmt::format("{} {}", source.name, to_string(recipe.learner));
    if (recipe.subsampler != Subsampler::none) {
        name += fmt::format(" {}", to_string(recipe.subsampler));
    }
    return recipe.stepwise ? name + " stepwise" : name;
}

}  // namespace

FeatureOptions features_for(const Study& study, Method method, const FusionOptions& fusion) {
    FeatureOptions options{methods::features_of(method),
                           method == Method::coding && study.reencode};
    if (method == Method::fusion) {
        options.fusion = fusion;
        options.fusion = methods::of_use_for(methods::sets_of(options), fusion);
    }
    return options;
}

std::optional<FeatureOptions> features_in(const Collection& collection, Method method,
                                          const FusionOptions& fusion) {
    if (method == Method::automatic && collection.stores_features()) return std::nullopt;
    return features_for(collection.study(), method, fusion);
}

std::vector<Source> sources_of(const Comparison& comparison, const Collection& collection) {
    std::vector<Method> methods = comparison.methods;
    const bool names_others = !comparison.models.empty() || !comparison.scores.empty();
    if (methods.empty() &&
        (!comparison.learners.empty() || (!names_others && collection.has_videos()))) {
        methods.push_back(Method::automatic);
    }
    std::vector<Source> sources;
    for (const Method method : methods) {
        for (const FusionOptions& fusion : fusions_of(comparison)) {
            const auto features = features_in(collection, method, fusion);
            sources.push_back(
                {std::string(features ? to_string(method) : "stored"), method, features});
            if (method != Method::fusion || comparison.fused.empty()) break;
            sources.back().name += fmt::format(" {}", to_string(fusion.features));
        }
    }
    return sources;
}

std::vector<Setting> settings_of(const Comparison& comparison, const Study& study,
                                 const Source& source) {
    const FusionOptions fusion = source.features.value_or(FeatureOptions{}).fusion;
    std::vector<Recipe> recipes;
    for (const Learner learner : comparison.learners) {
        for (const Subsampler subsampler : comparison.subsamplers) {
            for (const bool stepwise : comparison.stepwise) {
                recipes.push_back({source.method, learner, subsampler, stepwise, fusion});
            }
        }
    }
    std::vector<Setting> settings;
    for (const Recipe& recipe : recipes) {
        for (const bool augmented : comparison.augmented) {
            const bool is_told = augmented && comparison.augmented.size() > 1;
            settings.push_back({name_of(source, recipe) + (is_told ? " augmented" : ""), recipe,
                                augmented && !study.augment.empty()});
        }
    }
    return settings;
}

void check_options(const Study& study, const Recipe& recipe) {
    check_threads(study.run.threads);
    if (recipe.method == Method::multiview) {
        throw OptionError("method multiview learns from videos, and not from labels");
    }
    check_measuring(study, std::array{recipe.method}, std::array{recipe.fusion});
    check_networks(study, std::array{recipe.learner},
                   std::array{features_for(study, recipe.method, recipe.fusion)});
}

void check_options(const Study& study, const Comparison& comparison,
                   std::span<const Model> models) {
    check_threads(study.run.threads);
    check_grid(study, comparison);
    const std::vector<FusionOptions> fusions = fusions_of(comparison);
    check_measuring(study, comparison.methods, fusions);

    std::vector<FeatureOptions> measured;
    for (const Method method : comparison.methods) {
        for (const auto& fusion : fusions) measured.push_back(features_for(study, method, fusion));
    }
    for (const Model& model : models) {
        measured.push_back(features_for(study, model.method(), model.content().recipe.fusion));
    }
    check_networks(study, comparison.learners, measured);
}

}  // namespace keyreel::evaluate
