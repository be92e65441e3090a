// Comparison of user summaries: key frames matched to each person's by their hues.

#include "evaluate/looks.hpp"
#include "evaluate/scorer.hpp"

namespace keyreel::evaluate {
namespace {

using Pictures = std::vector<Hues>;

Figures compare(const Pictures& chosen, const Pictures& wanted) {
    const Overlap overlap{.chosen = static_cast<double>(chosen.size()),
                          .wanted = static_cast<double>(wanted.size()),
                          .both = static_cast<double>(count_matches(wanted, chosen))};
    return {{overlap.f(), overlap.recall(), (overlap.chosen - overlap.both) / overlap.wanted}};
}

class CusScorer final : public Scorer {
public:
    CusScorer(std::vector<Pictures> people, const FeatureTable* looks)
        : people_(std::move(people)) {
        if (looks == nullptr) return;
        times_ = looks->times();
        frames_ = hues_in(*looks);
    }

    [[nodiscard]] Figures score(const Prediction& prediction) const override {
        if (frames_.empty()) return std::nullopt;
        Pictures chosen;
        for (const double time : prediction.keyframes) chosen.push_back(shown_at(time));
        MeanFigures mean;
        for (const Pictures& person : people_) mean.add(compare(chosen, person));
        return mean.get();
    }

    [[nodiscard]] Figures score_people() const override {
        return mean_over_pairs(people_, compare);
    }

    [[nodiscard]] Budget budget() const override {
        std::size_t pictures = 0;
        for (const Pictures& person : people_) pictures += person.size();
        return {.keyframes = (pictures + (people_.size() / 2)) / people_.size()};
    }

private:
    [[nodiscard]] const Hues& shown_at(double time) const {
        constexpr double rounding = 1e-3;  // A frame's time may have been cut to milliseconds.
        const auto after = std::ranges::upper_bound(times_, time + rounding) - times_.begin();
        return frames_[std::max<std::ptrdiff_t>(after - 1, 0)];
    }

    std::vector<Pictures> people_;
    std::span<const double> times_;
    Pictures frames_;
};

}  // namespace

std::unique_ptr<Scorer> make_cus_scorer(const datasets::Labels& labels, const FeatureTable* looks) {
    std::vector<Pictures> people;
    for (const auto& files : labels.pictures) {
        if (files.empty()) continue;
        std::ranges::transform(files, people.emplace_back(files.size()).begin(), read_hues);
    }
    return people.empty() ? nullptr : std::make_unique<CusScorer>(std::move(people), looks);
}

}  // namespace keyreel::evaluate
