#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/scores.hpp"
#include "keyreel/features.hpp"
#include "keyreel/recipe.hpp"
#include "learn/learner.hpp"
#include "learn/scaler.hpp"
#include "learn/subsampling.hpp"

namespace keyreel::learn {

/// What a model's rows are made of.
struct Inputs {
    std::optional<FeatureOptions> features;  ///< Absent: those that a data set's HDF5 file stores.
    std::vector<std::string> columns;
};

/// Subsampler, selected columns, scaler and learner, fitted together. A model of the multiview
/// method is an autoencoder instead, which has only `recipe.method`, `videos` and `weights`.
struct Model {
    Recipe recipe;
    Inputs inputs;
    bool graded = false;      ///< Its targets were grades, for which a half means nothing.
    Subsampling subsampling;  ///< Sees all columns, unscaled.
    std::vector<std::int32_t>
        selected;  ///< The columns that the rest see: ascending, at least one.
    Scaler scaler;
    std::vector<std::string> videos;  ///< A hash of the content of each that it learned from.
    Weights weights;
    std::shared_ptr<const Predictor> predictor;  ///< Made from `weights`.
    std::string fingerprint;                     ///< Set by keyreel::Model.
};

/// Fits every stage on `examples` and on nothing else. Throws InputError, with the cause alone,
/// if their targets leave nothing to learn.
[[nodiscard]] Model train(const Recipe& recipe, Inputs inputs, std::span<const Example> examples,
                          const FitOptions& options);

/// Scores one video's rows, which have the model's columns. A row is chosen if it scores at least
/// a half or, by a graded model, among the `best_share`. One that the subsampler drops takes the
/// score of the nearest that it keeps, and can be chosen by the fusion method only. Throws
/// OptionError for a multiview model.
[[nodiscard]] Scores predict(const Model& model, const Matrix& features, int threads);

}  // namespace keyreel::learn
