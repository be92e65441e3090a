#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "evaluate/lessons.hpp"
#include "keyreel/recipe.hpp"

namespace keyreel::evaluate {

/// A prediction, and the place of its video in the data set.
struct Answer {
    std::size_t video = 0;
    Prediction prediction;
};

/// What one method, model or file said of the videos that it was tested on.
struct Contender {
    std::string name;
    std::optional<Recipe> recipe;
    double seconds = 0;
    std::vector<Answer> answers;
};

/// Lets methods, models and files answer for a data set's videos. Each call passes over the videos
/// that it has nothing for, and throws OptionError, InputError and Cancelled.
class Examiner {
public:
    /// `tested` are places in `collection`, which must outlive the examiner and its answers.
    Examiner(Collection& collection, std::vector<std::size_t> tested, bool wants_keyframes);

    [[nodiscard]] Contender label_free(Method method);

    /// One contender for the videos that the model has not learned from, and one for those it has.
    [[nodiscard]] std::vector<Contender> model(const Model& model, const std::string& name);

    /// `scores` are from read_scores(), and must outlive the answers.
    [[nodiscard]] Contender outside(const std::vector<std::optional<FeatureTable>>& scores,
                                    std::string name) const;

    /// Fits `recipe` once for each split. No video with the content of one that the split tests is
    /// learned from, in whichever data set it is.
    [[nodiscard]] Contender in_folds(const Lessons& lessons, const Recipe& recipe,
                                     std::span<const datasets::Split> splits,
                                     std::string name) const;

private:
    [[nodiscard]] std::vector<learn::Model> fit_folds(const Lessons& lessons, const Recipe& recipe,
                                                      std::span<const datasets::Split> splits,
                                                      std::string_view stage) const;

    /// Adds the answer of `score`, which is timed, for one video.
    void ask(Contender& contender, std::size_t video, const FeatureTable& table,
             const std::function<Scores()>& score, Method method, bool has_model) const;

    Collection& collection_;
    std::vector<std::size_t> tested_;
    bool wants_keyframes_;
    int threads_;
};

}  // namespace keyreel::evaluate
