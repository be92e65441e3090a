// Macro-F1 of sorting a video's seconds into informative ones and others.

#include <array>
#include <cmath>
#include <functional>

#include "evaluate/scorer.hpp"

namespace keyreel::evaluate {
namespace {

constexpr double informative_grade = 3;    // The mean grade must be over this.
constexpr double informative_share = 0.6;  // At least this share of the people must choose it.
constexpr double rounding = 1e-9;

/// Whether each second is informative.
using Verdicts = std::vector<bool>;

/// Absent if all seconds are of one class, for the other then has no F1.
Figures macro_f1(const Verdicts& chosen, const Verdicts& wanted) {
    std::array<Overlap, 2> classes;
    for (std::size_t second = 0; second < wanted.size(); ++second) {
        Overlap& true_class = classes[wanted[second] ? 1 : 0];
        ++true_class.wanted;
        ++classes[chosen[second] ? 1 : 0].chosen;
        if (chosen[second] == wanted[second]) ++true_class.both;
    }
    if (classes[0].wanted == 0 || classes[1].wanted == 0) return std::nullopt;
    return std::vector{(classes[0].f() + classes[1].f()) / 2};
}

class SecondsScorer final : public Scorer {
public:
    explicit SecondsScorer(const Panel& panel)
        : panel_(panel), graded_(panel.kind == datasets::LabelKind::grades) {
        const auto seconds = std::max(std::lround(panel.seconds()), 1L);
        for (long second = 0; second <= seconds; ++second) {
            edges_.push_back(static_cast<double>(second) / panel.frame_seconds);
        }
        total_.resize(seconds);
        for (const Steps& person : panel.labels) {
            const Votes& votes =
                people_.emplace_back(graded_ ? person.means(edges_) : votes_for(person));
            std::ranges::transform(total_, votes, total_.begin(), std::plus{});
        }
        wanted_ = consensus(total_, people_.size());
    }

    [[nodiscard]] Figures score(const Prediction& prediction) const override {
        if (prediction.scores.chosen.empty()) return std::nullopt;
        const Votes chosen = votes_for(panel_.align(prediction.times, prediction.scores.chosen));
        return macro_f1(Verdicts(chosen.begin(), chosen.end()), wanted_);
    }

    [[nodiscard]] Figures score_people() const override {
        // People's row is of the same videos as every other.
        if (people_.size() < 2 || !macro_f1(wanted_, wanted_)) return std::nullopt;
        MeanFigures mean;
        Votes others(total_.size());
        for (const Votes& person : people_) {
            std::ranges::transform(total_, person, others.begin(), std::minus{});
            mean.add(macro_f1(consensus(person, 1), consensus(others, people_.size() - 1)));
        }
        return mean.get();
    }

    [[nodiscard]] Budget budget() const override {
        const auto informative = std::count(wanted_.begin(), wanted_.end(), true);
        return {.share = static_cast<double>(informative) / static_cast<double>(wanted_.size())};
    }

private:
    /// For each second: a grade, or 1 if it is chosen and else 0. Or sums of those.
    using Votes = std::vector<double>;

    [[nodiscard]] Votes votes_for(const Steps& choices) const {
        Votes votes = choices.means(edges_);
        for (double& vote : votes) vote = is_mostly(vote) ? 1 : 0;
        return votes;
    }

    [[nodiscard]] Verdicts consensus(const Votes& sums, std::size_t people) const {
        const double bar = graded_ ? informative_grade + rounding : informative_share - rounding;
        Verdicts verdicts;
        for (const double sum : sums) verdicts.push_back(sum / static_cast<double>(people) > bar);
        return verdicts;
    }

    const Panel& panel_;
    bool graded_;
    std::vector<double> edges_;  ///< Of the seconds, in frames.
    std::vector<Votes> people_;
    Votes total_;
    Verdicts wanted_;
};

}  // namespace

std::unique_ptr<Scorer> make_seconds_scorer(const Panel& panel) {
    if (panel.kind == datasets::LabelKind::keyframes) return nullptr;
    return std::make_unique<SecondsScorer>(panel);
}

}  // namespace keyreel::evaluate
