#pragma once

#include <cstddef>
#include <vector>

#include "evaluate/panel.hpp"

namespace keyreel::evaluate {

/// What the people said of each whole second of a video, and so which ones are informative.
class SecondVotes {
public:
    /// For each second: a grade, or 1 if it is chosen and else 0. Or sums of those.
    using Votes = std::vector<double>;

    explicit SecondVotes(const Panel& panel);

    [[nodiscard]] const std::vector<Votes>& people() const { return people_; }
    [[nodiscard]] const Votes& total() const { return total_; }

    /// The consensus of everyone.
    [[nodiscard]] std::vector<bool> informative() const {
        return consensus(total_, people_.size());
    }

    /// Which seconds are informative, by the `sums` of so many people's votes.
    [[nodiscard]] std::vector<bool> consensus(const Votes& sums, std::size_t people) const;

    [[nodiscard]] Votes votes_for(const Steps& choices) const;

private:
    bool graded_;
    std::vector<double> edges_;  ///< Of the seconds, in frames.
    std::vector<Votes> people_;
    Votes total_;
};

}  // namespace keyreel::evaluate
