#include "evaluate/votes.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace keyreel::evaluate {
namespace {

constexpr double informative_grade = 3;    // The mean grade must be over this.
constexpr double informative_share = 0.6;  // At least this share of the people must choose it.
constexpr double rounding = 1e-9;

}  // namespace

SecondVotes::SecondVotes(const Panel& panel) : graded_(panel.kind == datasets::LabelKind::grades) {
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
}

std::vector<bool> SecondVotes::consensus(const Votes& sums, std::size_t people) const {
    const double bar = graded_ ? informative_grade + rounding : informative_share - rounding;
    std::vector<bool> verdicts;
    for (const double sum : sums) verdicts.push_back(sum / static_cast<double>(people) > bar);
    return verdicts;
}

SecondVotes::Votes SecondVotes::votes_for(const Steps& choices) const {
    Votes votes = choices.means(edges_);
    for (double& vote : votes) vote = is_mostly(vote) ? 1 : 0;
    return votes;
}

}  // namespace keyreel::evaluate
