#include "learning_options.hpp"

#include <algorithm>
#include <limits>
#include <memory>

#include "keyreel/error.hpp"
#include "method_options.hpp"
#include "option_kinds.hpp"

namespace keyreel::cli {
namespace {

constexpr int no_limit = std::numeric_limits<int>::max();

void add_paths(CLI::App& command, const std::string& name, const std::string& help,
               std::vector<std::filesystem::path>& paths) {
    const auto read = [&paths](const auto& texts) { paths.assign(texts.begin(), texts.end()); };
    command.add_option_function<std::vector<std::string>>(name, read, help)
        ->type_name("PATH")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void add_reencode(CLI::App& command, bool& reencode) {
    command.add_flag("--reencode", reencode, "Take coding features from x265 for HEVC input too");
}

void add_data_options(CLI::App& command, Study& study) {
    add_path(command, "--dataset", "TVSum, SumMe, OVP, VSUMM, HDF5, or videos with a labels CSV",
             study.dataset);
    add_paths(command, "--augment", "More data sets to learn from", study.augment);
}

void add_fitting_options(CLI::App& command, Request& request) {
    Study& study = request.study;
    add_reencode(command, study.reencode);
    command.add_option("--seed", study.seed, "Of all that is random (default: 0)")
        ->type_name("N")
        ->transform(whole_number(0, no_limit));
    add_network_options(command, request.job.run);
    add_path(command, "--cache", "Keeps features (default: ~/.cache/keyreel/features)",
             study.cache);
}

/// An option that takes "no", "yes" or both.
CLI::Option* add_answers(CLI::App& command, const std::string& name, const std::string& help,
                         std::vector<bool>& answers) {
    return add_names(command, name, help, {"no", "yes"}, [&answers](const auto& places) {
        answers.assign(places.begin(), places.end());
    });
}

/// The library can't tell an option that names its default from one that was left out.
void refuse_if_named(const CLI::App& command, std::initializer_list<const char*> names,
                     const std::string& use) {
    for (const char* name : names) {
        if (command.count(name) > 0) throw OptionError(name + (" is for " + use));
    }
}

void refuse_fusion_options(const CLI::App& command) {
    refuse_if_named(command, {"--features", "--backbone", "--object-rate"}, "--method fusion");
}

Learner usual_fusion_learner(Fused features) {
    return features == Fused::context ? Learner::ranker : Learner::balanced_forest;
}

}  // namespace

void add_feature_options(CLI::App& command, Request& request) {
    add_choice(command, "--set", "Which features (default: auto)", request.features.set,
               all_feature_sets);
    add_reencode(command, request.features.reencode);
    add_fusion_options(command, [&request]() -> auto& { return request.features.fusion; });
    add_model_option(command, request, "For the latent set (default: one fitted on the video)");
    add_network_options(command, request.job.run);
    add_output(command, request.job.output, "FILE", "A .csv, .npy or .h5 file")->required();
    command.parse_complete_callback([&command, &set = request.features.set] {
        if (set == FeatureSet::fusion) return;
        refuse_if_named(command, {"--features"}, "--set fusion");
        if (set != FeatureSet::deep)
            refuse_if_named(command, {"--backbone"}, "--set deep or fusion");
        if (set != FeatureSet::visual) {
            refuse_if_named(command, {"--object-rate"}, "--set visual or fusion");
        }
    });
}

void add_train_options(CLI::App& command, Request& request) {
    Recipe& recipe = request.recipe;
    add_data_options(command, request.study);
    add_output(command, request.job.output, "MODEL", "The model's file")->required();
    add_choice(command, "--method", "Whose features (default: auto)", recipe.method, all_methods);
    add_choice(command, "--learner",
               "(default: forest; for fusion balanced-forest, or ranker on context)",
               recipe.learner, all_learners);
    add_choice(command, "--subsampler", "Drops repeated rows (default: none)", recipe.subsampler,
               all_subsamplers);
    command.add_flag("--stepwise", recipe.stepwise, "Select columns by stepwise regression");
    add_fusion_options(command, [&recipe]() -> auto& { return recipe.fusion; });
    add_fitting_options(command, request);
    command.parse_complete_callback([&command, &recipe] {
        if (recipe.method != Method::fusion) {
            refuse_fusion_options(command);
        } else if (command.count("--learner") == 0) {
            recipe.learner = usual_fusion_learner(recipe.fusion.features);
        }
    });
}

void add_evaluate_options(CLI::App& command, Request& request) {
    Comparison& comparison = request.comparison;
    add_data_options(command, request.study);
    command.get_option("--dataset")->required();
    add_choices(command, "--method", "Scored label-free, and with each learner (default: auto)",
                comparison.methods, all_methods);
    add_choices(command, "--learner", "Trained in folds. Lists, such as knn,forest, run as a grid",
                comparison.learners, all_learners);
    add_choices(command, "--subsampler", "(default: none)", comparison.subsamplers,
                all_subsamplers);
    add_answers(command, "--stepwise", "Select columns; alone, it means yes", comparison.stepwise)
        ->expected(0, 2)
        ->default_str("yes");
    add_answers(command, "--augmented", "Learn from --augment too (default: yes)",
                comparison.augmented)
        ->needs("--augment");
    add_choices(command, "--features", "What fusion joins (default: both)", comparison.fused,
                all_fused);
    const auto measuring = std::make_shared<FusionOptions>();
    add_measuring_options(command, [measuring]() -> auto& { return *measuring; });
    command.add_flag("--nested", comparison.nested,
                     "Also score the grid's best, as chosen within each fold's training videos");
    add_paths(command, "--model", "Models to score", comparison.models);
    add_paths(command, "--scores", "Files of other programs' scores", comparison.scores);
    add_choices(command, "--protocol", "(default: all that suit the labels)", comparison.protocols,
                all_protocols);
    auto* folds = command.add_option("--folds", comparison.folds, "By video (default: 5)")
                      ->type_name("N")
                      ->transform(whole_number(2, no_limit));
    add_path(command, "--splits", "A JSON or YAML file of splits, in place of folds",
             comparison.splits)
        ->excludes(folds);
    add_fitting_options(command, request);
    command.parse_complete_callback([&command, &comparison, measuring] {
        if (std::ranges::count(comparison.methods, Method::fusion) == 0) {
            refuse_fusion_options(command);
        }
        comparison.backbone = measuring->backbone;
        comparison.object_rate = measuring->object_rate;
    });
}

}  // namespace keyreel::cli
