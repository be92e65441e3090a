#include "evaluate/baselines.hpp"

#include <array>
#include <cmath>
#include <random>

namespace keyreel::evaluate {
namespace {

constexpr double clip_seconds = 2;
constexpr std::array whole_video{0.0};

/// The middles of `count` equal parts.
std::vector<double> middles(std::size_t count, double seconds) {
    std::vector<double> times(count);
    for (std::size_t i = 0; i < count; ++i) {
        times[i] = (static_cast<double>(i) + 0.5) * seconds / static_cast<double>(count);
    }
    return times;
}

std::mt19937_64 seeded(std::uint64_t seed, std::string_view name) {
    std::vector<std::uint64_t> words{seed, seed >> 32};  // Only 32 bits of each count.
    for (const unsigned char letter : name) words.push_back(letter);
    std::seed_seq sequence(words.begin(), words.end());
    return std::mt19937_64(sequence);
}

}  // namespace

Figures score_random(const Scorer& scorer, const Panel& panel, Protocol protocol,
                     std::uint64_t seed, std::string_view name) {
    const Budget budget = scorer.budget();
    std::mt19937_64 engine = seeded(seed, name);
    // The standard's distributions differ from one library to another.
    const auto uniform = [&] { return static_cast<double>(engine() >> 11) * 0x1p-53; };

    // Key-shot F varies most from draw to draw, and rises with the number of scores that a segment
    // averages: it gets the two a second of the field's feature files.
    const int draws = protocol == Protocol::keyshot ? 400 : 20;
    const double step = protocol == Protocol::keyshot ? 0.5 : 1;
    std::vector<double> times(static_cast<std::size_t>(std::ceil(panel.seconds() / step)));
    for (std::size_t row = 0; row < times.size(); ++row)
        times[row] = step * static_cast<double>(row);

    MeanFigures mean;
    for (int draw = 0; draw < draws; ++draw) {
        Prediction prediction{.times = times, .keyframes = std::vector<double>(budget.keyframes)};
        for (std::size_t row = 0; row < times.size(); ++row) {
            const double value = uniform();
            prediction.scores.values.push_back(static_cast<float>(value));
            prediction.scores.chosen.push_back(value >= 1 - budget.share);
        }
        for (double& time : prediction.keyframes) time = uniform() * panel.seconds();
        std::ranges::sort(prediction.keyframes);
        mean.add(scorer.score(prediction));
    }
    return mean.get();
}

Figures score_keep_all(const Scorer& scorer, const Panel& panel) {
    const bool wants_keyframes = scorer.budget().keyframes > 0;
    return scorer.score(
        {whole_video, {{1}, {true}}, middles(wants_keyframes ? panel.frames : 0, panel.seconds())});
}

Figures score_evenly_spaced(const Scorer& scorer, const Panel& panel) {
    const Budget budget = scorer.budget();
    const double kept = budget.share * panel.seconds();
    const double clips = std::max(std::round(kept / clip_seconds), 1.0);
    const double reach = kept / clips / 2;
    std::vector<double> times{0};
    Scores scores{{0}, {false}};
    for (const double middle : middles(static_cast<std::size_t>(clips), panel.seconds())) {
        times.insert(times.end(), {middle - reach, middle + reach});
        scores.values.insert(scores.values.end(), {1, 0});
        scores.chosen.insert(scores.chosen.end(), {true, false});
    }
    return scorer.score({times, std::move(scores), middles(budget.keyframes, panel.seconds())});
}

Figures score_majority(const Scorer& scorer) {
    return scorer.score({whole_video, {.chosen = {scorer.budget().share > 0.5}}});
}

}  // namespace keyreel::evaluate
