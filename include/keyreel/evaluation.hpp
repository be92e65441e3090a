#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "keyreel/protocol.hpp"
#include "keyreel/training.hpp"

namespace keyreel {

/// What to score, and how. Each method is scored label-free, and with every combination of a
/// learner, a subsampler, a stepwise setting and an augmented one.
struct Comparison {
    /// Empty: the data set's stored features or else `automatic`, unless only models and files of
    /// scores are named.
    std::vector<Method> methods;
    std::vector<Learner> learners;
    std::vector<Subsampler> subsamplers{Subsampler::none};
    std::vector<bool> stepwise{false};
    std::vector<std::filesystem::path> models;
    std::vector<std::filesystem::path> scores;  ///< Files that other programs made.

    std::vector<Protocol> protocols;  ///< Empty: all that suit the labels.
    int folds = 5;                    ///< At least 2. Fewer are made of fewer videos.
    std::filesystem::path splits;     ///< A JSON or YAML file that replaces the folds.

    /// For the fusion method, which runs with each. Empty: both.
    std::vector<Fused> fused;
    Backbone backbone = FusionOptions{}.backbone;
    int object_rate = FusionOptions{}.object_rate;

    std::vector<bool> augmented{true};  ///< Whether `Study::augment` is learned from.

    /// Adds the row "nested": for each fold, the setting that does best in folds of that fold's
    /// training videos.
    bool nested = false;
};

struct Figure {
    std::string name;      ///< "tau", "rho", "f", "precision", "recall", "cusa" or "cuse".
    double mean = 0;       ///< Over videos.
    double deviation = 0;  ///< The sample standard deviation across videos; 0 for one.
    double error = 0;      ///< The standard error of the mean.
};

/// One method or baseline under one protocol.
struct EvaluationRow {
    std::string name;
    Protocol protocol = Protocol::rank;
    std::vector<Figure> figures;
    std::size_t videos = 0;         ///< Different ones. Splits may test a video more than once.
    std::optional<double> seconds;  ///< To fit and predict, in all folds. Absent for a baseline.
    std::optional<Recipe> recipe;   ///< If it was trained in folds.
    bool augmented = false;         ///< It also learned from `Study::augment`.
    std::optional<double>
        pooled;  ///< For `seconds`: the figure of all the videos' seconds together.
    std::vector<std::string> chosen;  ///< For "nested": the name of the row taken for each fold.
};

struct Evaluation {
    std::vector<EvaluationRow> rows;      ///< Protocol by protocol, baselines first.
    std::size_t folds = 0;                ///< 0 if nothing was trained.
    std::vector<DatasetReport> datasets;  ///< The tested one first.
};

/// Scores methods against people's labels, beside baselines on the same videos. Nothing is fitted
/// on a video that it is tested on. Throws OptionError, InputError and Cancelled.
[[nodiscard]] Evaluation evaluate_methods(const Study& study, const Comparison& comparison = {});

/// A table for each protocol, in lines of text.
[[nodiscard]] std::string to_text(const Evaluation& evaluation);

/// One line of JSON, as docs/training.md describes it.
[[nodiscard]] std::string to_json(const Evaluation& evaluation);

}  // namespace keyreel
