// F between the chosen frames and those that are in anyone's summary.

#include <functional>

#include "evaluate/scorer.hpp"

namespace keyreel::evaluate {
namespace {

Figures compare(const Steps& chosen, const Steps& wanted) {
    const Overlap overlap = overlap_of(chosen, wanted);
    if (overlap.wanted == 0) return std::nullopt;
    return {{overlap.f(), overlap.precision(), overlap.recall()}};
}

class UnionScorer final : public Scorer {
public:
    explicit UnionScorer(const Panel& panel)
        : panel_(panel), votes_(sum_of(panel.summaries())), union_(where_positive(votes_)) {}

    [[nodiscard]] Figures score(const Prediction& prediction) const override {
        if (prediction.scores.chosen.empty()) return std::nullopt;
        return compare(panel_.align(prediction.times, prediction.scores.chosen), union_);
    }

    [[nodiscard]] Figures score_people() const override {
        MeanFigures mean;
        for (const Steps& person : panel_.summaries()) {
            if (person.sum() == 0) continue;
            mean.add(compare(person, where_positive(combine(votes_, person, std::minus{}))));
        }
        return mean.get();
    }

    [[nodiscard]] Budget budget() const override {
        return {.share = union_.sum() / static_cast<double>(panel_.frames)};
    }

private:
    const Panel& panel_;
    Steps votes_;
    Steps union_;
};

}  // namespace

std::unique_ptr<Scorer> make_union_scorer(const Panel& panel) {
    return panel.summaries().empty() ? nullptr : std::make_unique<UnionScorer>(panel);
}

}  // namespace keyreel::evaluate
