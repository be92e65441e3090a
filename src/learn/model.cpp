#include "learn/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "keyreel/error.hpp"
#include "learn/stepwise.hpp"

namespace keyreel::learn {
namespace {

template <class Index>
std::vector<Index> first_indices(std::size_t count) {
    std::vector<Index> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

Matrix take(const Matrix& from, std::span<const std::size_t> rows,
            std::span<const std::int32_t> columns) {
    Matrix taken(rows.size(), columns.size());
    auto value = taken.values.begin();
    for (const std::size_t index : rows) {
        const auto row = from.row(index);
        for (const std::int32_t column : columns) *value++ = row[column];
    }
    return taken;
}

void check_columns(const Inputs& inputs, const Matrix& features) {
    if (features.rows > 0 && features.columns != inputs.columns.size()) {
        throw InputError(fmt::format("{} features where the model takes {}", features.columns,
                                     inputs.columns.size()));
    }
}

bool targets_differ(std::span<const Example> examples) {
    std::optional<float> first;
    for (const Example& example : examples) {
        for (const float target : example.targets) {
            if (target != first.value_or(target)) return true;
            first = target;
        }
    }
    return false;
}

void check_examples(const Inputs& inputs, std::span<const Example> examples) {
    if (inputs.columns.empty()) throw InputError("there are no features to learn from");
    for (const Example& example : examples) {
        if (example.targets.size() != example.features.rows) {
            throw std::logic_error("an example needs one target for each row");
        }
        check_columns(inputs, example.features);
        if (!std::ranges::all_of(example.features.values,
                                 [](float value) { return std::isfinite(value); })) {
            throw InputError("a feature is infinite or not a number");
        }
    }
    if (!targets_differ(examples)) {
        throw InputError(
            "the labels are the same throughout; training needs both chosen and unchosen parts");
    }
}

/// The kept rows of the videos that have any.
std::vector<Example> subsample(const Model& model, std::span<const Example> examples) {
    const Subsampler subsampler = model.recipe.subsampler;
    std::vector<Example> result;
    for (const Example& example : examples) {
        const auto rows = kept_rows(subsampler, model.subsampling, example.features);
        if (rows.empty()) continue;
        Example& kept = result.emplace_back();
        kept.features = take(example.features, rows, model.selected);
        for (const std::size_t row : rows) kept.targets.push_back(example.targets[row]);
    }
    if (!targets_differ(result)) {
        throw InputError(fmt::format(
            "the labels are the same on all that the {} subsampler keeps; try another, or none",
            to_string(subsampler)));
    }
    return result;
}

}  // namespace

Model train(const Recipe& recipe, Inputs inputs, std::span<const Example> examples,
            const FitOptions& options) {
    check_examples(inputs, examples);
    Model model{.recipe = recipe, .inputs = std::move(inputs)};
    model.graded = std::ranges::any_of(examples, [](const Example& example) {
        return std::ranges::any_of(example.targets, [](float t) { return t > 0 && t < 1; });
    });
    model.selected = first_indices<std::int32_t>(model.inputs.columns.size());
    model.subsampling = fit_subsampling(recipe.subsampler, examples);
    std::vector<Example> kept = subsample(model, examples);
    if (recipe.stepwise) {
        model.selected = select_stepwise(kept);
        for (auto& [features, targets] : kept) {
            features = take(features, first_indices<std::size_t>(features.rows), model.selected);
        }
    }
    model.scaler = fit_scaler(kept);
    for (Example& example : kept) scale(model.scaler, example.features);
    model.weights = fit(recipe.learner, kept, options);
    model.predictor = make_predictor(recipe.learner, model.weights, model.selected.size());
    return model;
}

Scores predict(const Model& model, const Matrix& features, int threads) {
    if (model.recipe.method == Method::multiview) {
        throw OptionError("a multiview model gives frames codes, and no scores");
    }
    check_columns(model.inputs, features);
    const auto kept = kept_rows(model.recipe.subsampler, model.subsampling, features);
    if (kept.empty()) return {};
    Matrix rows = take(features, kept, model.selected);
    scale(model.scaler, rows);
    const std::vector<float> predicted = model.predictor->predict(rows, threads);

    Scores scores;
    std::size_t nearest = 0;  // In `kept`. Of two as near, the earlier.
    for (std::size_t row = 0; row < features.rows; ++row) {
        while (nearest + 1 < kept.size() && 2 * row > kept[nearest] + kept[nearest + 1]) ++nearest;
        scores.values.push_back(predicted[nearest]);
    }
    const std::vector<bool> best = model.graded ? highest_of(scores.values) : std::vector<bool>();
    scores.chosen.resize(features.rows);
    // The fusion method's smoothing would leave nothing of a choice with gaps between its rows.
    const bool fills_gaps = model.recipe.method == Method::fusion;
    for (const std::size_t row : fills_gaps ? first_indices<std::size_t>(features.rows) : kept) {
        scores.chosen[row] = model.graded ? best[row] : scores.values[row] >= 0.5F;
    }
    return scores;
}

}  // namespace keyreel::learn
