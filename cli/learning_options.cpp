#include "learning_options.hpp"

#include <array>
#include <limits>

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

}  // namespace

void add_feature_options(CLI::App& command, Request& request) {
    add_choice(command, "--set", "Which features (default: auto)", request.features.set,
               all_feature_sets);
    add_reencode(command, request.features.reencode);
    add_fusion_options(command, [&request]() -> auto& { return request.features.fusion; });
    add_model_option(command, request, "For the latent set (default: one fitted on the video)");
    add_network_options(command, request.job.run);
    add_output(command, request.job.output, "FILE", "A .csv, .npy or .h5 file")->required();
}

void add_train_options(CLI::App& command, Request& request) {
    Recipe& recipe = request.recipe;
    add_data_options(command, request.study);
    add_output(command, request.job.output, "MODEL", "The model's file")->required();
    add_choice(command, "--method", "Whose features (default: auto)", recipe.method, all_methods);
    add_choice(command, "--learner", "(default: forest)", recipe.learner, all_learners);
    add_choice(command, "--subsampler", "Drops repeated rows (default: none)", recipe.subsampler,
               all_subsamplers);
    command.add_flag("--stepwise", recipe.stepwise, "Select columns by stepwise regression");
    add_fusion_options(command, [&recipe]() -> auto& { return recipe.fusion; });
    add_fitting_options(command, request);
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
    add_names(command, "--stepwise", "Select columns; alone, it means yes", {"no", "yes"},
              [&comparison](const auto& places) {
                  comparison.stepwise.assign(places.begin(), places.end());
              })
        ->expected(0, 2)
        ->default_str("yes");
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
}

}  // namespace keyreel::cli
