#pragma once

#include <memory>
#include <vector>

#include "evaluate/panel.hpp"
#include "evaluate/protocols.hpp"

namespace keyreel::evaluate {

/// How much the labels keep, and so a baseline that is to stand for chance.
struct Budget {
    double share = summary_percent / 100.0;  ///< Of the video's length.
    std::size_t keyframes = 0;
};

/// One protocol, made ready for one video.
class Scorer {
public:
    virtual ~Scorer() = default;

    [[nodiscard]] virtual Figures score(const Prediction& prediction) const = 0;

    /// The mean of each person's figures against the others.
    [[nodiscard]] virtual Figures score_people() const = 0;

    [[nodiscard]] virtual Budget budget() const { return {}; }
};

// Each is null where its protocol says nothing of the video. The panel must outlive it.
[[nodiscard]] std::unique_ptr<Scorer> make_rank_scorer(const Panel& panel);
[[nodiscard]] std::unique_ptr<Scorer> make_keyshot_scorer(const Panel& panel, bool best_person);
[[nodiscard]] std::unique_ptr<Scorer> make_union_scorer(const Panel& panel);
[[nodiscard]] std::unique_ptr<Scorer> make_seconds_scorer(const Panel& panel);

/// `looks` may be null. Throws InputError.
[[nodiscard]] std::unique_ptr<Scorer> make_cus_scorer(const datasets::Labels& labels,
                                                      const FeatureTable* looks);

/// The mean of those figures that are not absent.
class MeanFigures {
public:
    void add(const Figures& figures) {
        if (!figures) return;
        sums_.resize(figures->size());
        for (std::size_t i = 0; i < sums_.size(); ++i) sums_[i] += (*figures)[i];
        ++count_;
    }

    [[nodiscard]] Figures get() const {
        if (count_ == 0) return std::nullopt;
        std::vector<double> means = sums_;
        for (double& mean : means) mean /= count_;
        return means;
    }

private:
    std::vector<double> sums_;
    int count_ = 0;
};

/// The mean of `compare(one, other)` over all ordered pairs of different people.
template <class Person, class Compare>
[[nodiscard]] Figures mean_over_pairs(const std::vector<Person>& people, Compare compare) {
    MeanFigures mean;
    for (const Person& one : people) {
        for (const Person& other : people) {
            if (&one != &other) mean.add(compare(one, other));
        }
    }
    return mean.get();
}

}  // namespace keyreel::evaluate
