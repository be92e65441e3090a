// F between the best-scored segments and each person's key shots.

#include "evaluate/scorer.hpp"

namespace keyreel::evaluate {
namespace {

class KeyshotScorer final : public Scorer {
public:
    KeyshotScorer(const Panel& panel, std::vector<Steps> people, bool best_person)
        : panel_(panel), people_(std::move(people)), best_person_(best_person) {}

    [[nodiscard]] Figures score(const Prediction& prediction) const override {
        if (panel_.segment_edges.empty() || prediction.scores.values.empty()) return std::nullopt;
        return compare(
            panel_.best_segments(panel_.align(prediction.times, prediction.scores.values)));
    }

    [[nodiscard]] Figures score_people() const override {
        MeanFigures mean;
        for (const Steps& person : people_) mean.add(compare(person));
        return mean.get();
    }

private:
    /// With everyone whose own summary it is not.
    [[nodiscard]] Figures compare(const Steps& summary) const {
        double best = 0;
        double sum = 0;
        int count = 0;
        for (const Steps& person : people_) {
            if (&person == &summary) continue;
            const double f = overlap_of(summary, person).f();
            best = std::max(best, f);
            sum += f;
            ++count;
        }
        if (count == 0) return std::nullopt;
        return std::vector{best_person_ ? best : sum / count};
    }

    const Panel& panel_;
    std::vector<Steps> people_;
    bool best_person_;
};

}  // namespace

std::unique_ptr<Scorer> make_keyshot_scorer(const Panel& panel, bool best_person) {
    if (panel.no_segment_fits) return nullptr;
    std::vector<Steps> people = panel.key_shots;
    std::erase_if(people, [](const Steps& person) { return person.sum() == 0; });
    if (people.empty()) return nullptr;
    return std::make_unique<KeyshotScorer>(panel, std::move(people), best_person);
}

}  // namespace keyreel::evaluate
