#include "evaluate/nested.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include "evaluate/scoreboard.hpp"
#include "evaluate/scorer.hpp"

namespace keyreel::evaluate {
namespace {

/// The mean main figure of those `answers` that `fits` gave for other content than `barred`.
double inner_mean(const Collection& collection, std::span<const Answer> answers,
                  std::span<const Figures> figures, std::span<const std::size_t> fits,
                  const std::set<std::string>& barred) {
    MeanFigures mean;
    for (std::size_t i = 0; i < answers.size(); ++i) {
        if (std::ranges::count(fits, answers[i].fold) > 0 &&
            !barred.contains(collection.identity(answers[i].video))) {
            mean.add(figures[i]);
        }
    }
    const Figures means = mean.get();
    return means ? means->front() : std::numeric_limits<double>::lowest();
}

}  // namespace

Contender choose_nested(Protocol protocol, const Collection& collection,
                        std::span<const datasets::Split> outer, const InnerFolds& inner,
                        std::span<const Candidate> candidates) {
    Contender nested{"nested"};
    std::vector<std::vector<Figures>> figures;
    for (const Candidate& candidate : candidates) {
        figures.push_back(score_answers(protocol, collection, candidate.inner.answers));
        nested.seconds += candidate.inner.seconds + candidate.outer.seconds;
    }
    for (std::size_t fold = 0; fold < outer.size(); ++fold) {
        const std::set<std::string> barred = collection.identities(outer[fold].test);
        std::vector<double> means;
        for (const Candidate& candidate : candidates) {
            means.push_back(inner_mean(collection, candidate.inner.answers, figures[means.size()],
                                       inner.of_outer[fold], barred));
        }
        const Contender& best = candidates[std::ranges::max_element(means) - means.begin()].outer;
        nested.chosen.push_back(best.name);
        std::ranges::copy_if(best.answers, std::back_inserter(nested.answers),
                             [&](const Answer& answer) { return answer.fold == fold; });
    }
    return nested;
}

}  // namespace keyreel::evaluate
