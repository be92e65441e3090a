// Macro-F1 of sorting a video's seconds into informative ones and others.

#include <array>
#include <functional>

#include "evaluate/scorer.hpp"
#include "evaluate/votes.hpp"

namespace keyreel::evaluate {
namespace {

/// Whether each second is informative.
using Verdicts = std::vector<bool>;

/// How many seconds are neither chosen nor wanted, only chosen, only wanted, and both.
using Confusion = std::array<double, 4>;

double macro_f1_of(const Confusion& counts) {
    const auto [neither, only_chosen, only_wanted, both] = counts;
    const Overlap informative{both + only_chosen, both + only_wanted, both};
    const Overlap others{neither + only_wanted, neither + only_chosen, neither};
    return (informative.f() + others.f()) / 2;
}

/// The figure and then its Confusion. Absent if all seconds are of one class, for the other then
/// has no F1.
Figures macro_f1(const Verdicts& chosen, const Verdicts& wanted) {
    if (std::ranges::count(wanted, !wanted.front()) == 0) return std::nullopt;
    Confusion counts{};
    for (std::size_t second = 0; second < wanted.size(); ++second) {
        ++counts[(wanted[second] ? 2 : 0) + (chosen[second] ? 1 : 0)];
    }
    return std::vector{macro_f1_of(counts), counts[0], counts[1], counts[2], counts[3]};
}

class SecondsScorer final : public Scorer {
public:
    explicit SecondsScorer(const Panel& panel)
        : panel_(panel), votes_(panel), wanted_(votes_.informative()) {}

    [[nodiscard]] Figures score(const Prediction& prediction) const override {
        if (prediction.scores.chosen.empty()) return std::nullopt;
        const auto kept =
            votes_.votes_for(panel_.align(prediction.times, prediction.scores.chosen));
        return macro_f1(Verdicts(kept.begin(), kept.end()), wanted_);
    }

    [[nodiscard]] Figures score_people() const override {
        const std::size_t people = votes_.people().size();
        // People's row is of the same videos as every other.
        if (people < 2 || !macro_f1(wanted_, wanted_)) return std::nullopt;
        MeanFigures mean;
        SecondVotes::Votes others(wanted_.size());
        for (const SecondVotes::Votes& person : votes_.people()) {
            std::ranges::transform(votes_.total(), person, others.begin(), std::minus{});
            mean.add(macro_f1(votes_.consensus(person, 1), votes_.consensus(others, people - 1)));
        }
        return mean.get();
    }

    [[nodiscard]] Budget budget() const override {
        const auto informative = std::count(wanted_.begin(), wanted_.end(), true);
        return {.share = static_cast<double>(informative) / static_cast<double>(wanted_.size())};
    }

private:
    const Panel& panel_;
    SecondVotes votes_;
    Verdicts wanted_;
};

}  // namespace

std::unique_ptr<Scorer> make_seconds_scorer(const Panel& panel) {
    if (panel.kind == datasets::LabelKind::keyframes) return nullptr;
    return std::make_unique<SecondsScorer>(panel);
}

double pooled_macro_f1(std::span<const std::vector<double>> videos) {
    Confusion counts{};
    for (const std::vector<double>& figures : videos) {
        for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += figures.at(i + 1);
    }
    return macro_f1_of(counts);
}

}  // namespace keyreel::evaluate
