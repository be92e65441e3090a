#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "evaluate/grid.hpp"
#include "evaluate/lessons.hpp"

namespace keyreel::evaluate {

/// A prediction, and the place of its video in the data set.
struct Answer {
    std::size_t video = 0;
    Prediction prediction;
    std::size_t fold = 0;  ///< The place of the split that tested it, if there were any.
};

/// What one method, model or file said of the videos that it was tested on.
struct Contender {
    std::string name;
    std::optional<Setting> setting;
    std::vector<std::string> chosen;  ///< By nested selection, for each fold.
    double seconds = 0;
    std::vector<Answer> answers;
};

/// Lets methods, models and files answer for a data set's videos. Each call passes over the videos
/// that it has nothing for, and throws OptionError, InputError and Cancelled.
class Examiner {
public:
    /// `tested` are places in `collection`, which must outlive the examiner, as that must its
    /// answers.
    Examiner(Collection& collection, std::vector<std::size_t> tested, bool wants_keyframes);

    /// The source has features that are measured.
    [[nodiscard]] Contender label_free(const Source& source);

    /// One contender for the videos that the model has not learned from, and one for those it has.
    [[nodiscard]] std::vector<Contender> model(const Model& model, const std::string& name);

    /// `scores` are from read_scores(), and must outlive the answers.
    [[nodiscard]] Contender outside(const std::vector<std::optional<FeatureTable>>& scores,
                                    std::string name) const;

    /// Fits the setting once for each split. No video with the content of one that the split tests
    /// is learned from, in whichever data set it is.
    [[nodiscard]] Contender in_folds(const Lessons& lessons, const Setting& setting,
                                     std::span<const datasets::Split> splits) const;

private:
    /// Gives the contender that is to take a video's answer.
    using Taker = std::function<Contender&(std::size_t video)>;

    void ask_scorer(const Model& model, const std::string& name, const Taker& taker);
    void ask_multiview(const std::optional<Model>& encoder, const Taker& taker);

    /// The answers for the videos that `split` tests, without key frames.
    [[nodiscard]] std::vector<Answer> fit_and_answer(const Lessons& lessons, const Setting& setting,
                                                     const datasets::Split& split,
                                                     int threads) const;

    /// Adds the answer of `score`, which is timed, for one video.
    void ask(Contender& contender, std::size_t video, const FeatureTable& table,
             const std::function<Scores()>& score, Method method, bool has_model) const;

    /// Gives it key frames, if a protocol can judge those.
    void add_keyframes(Answer& answer, Method method, bool has_model) const;

    Collection& collection_;
    std::vector<std::size_t> tested_;
    bool wants_keyframes_;
    int threads_;
    std::deque<std::vector<double>> times_;  ///< Of answers that have no table.
};

}  // namespace keyreel::evaluate
