#include "evaluate/steps.hpp"

#include <functional>

namespace keyreel::evaluate {

Steps::Steps(std::span<const float> frames) {
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (i + 1 == frames.size() || frames[i + 1] != frames[i]) {
            runs_.push_back({static_cast<std::int64_t>(i + 1), frames[i]});
        }
    }
}

double Steps::sum() const {
    double total = 0;
    std::int64_t first = 0;
    for (const auto [end, value] : runs_) {
        total += static_cast<double>(end - first) * value;
        first = end;
    }
    return total;
}

std::vector<double> Steps::means(std::span<const double> edges) const {
    std::vector<double> result;
    auto run = runs_.begin();
    for (std::size_t i = 1; i < edges.size(); ++i) {
        const double first = std::max(edges[i - 1], 0.0);
        const double end = std::min(edges[i], static_cast<double>(frames()));
        double mean = 0;
        for (double from = first; from < end;) {
            while (static_cast<double>(run->end) <= from) ++run;
            const double to = std::min(static_cast<double>(run->end), end);
            mean += run->value * ((to - from) / (end - first));  // Exact within a single run.
            from = to;
        }
        result.push_back(mean);
    }
    return result;
}

Steps sum_of(std::span<const Steps> terms) {
    Steps total = terms.front();
    for (const Steps& term : terms.subspan(1)) total = combine(total, term, std::plus{});
    return total;
}

Steps where_positive(const Steps& steps) {
    Steps positive;
    for (const auto [end, value] : steps.runs()) positive.extend(end, value > 0 ? 1 : 0);
    return positive;
}

Overlap overlap_of(const Steps& chosen, const Steps& wanted) {
    Overlap overlap;
    walk_together(chosen, wanted, [&](std::int64_t first, std::int64_t end, double x, double y) {
        const auto frames = static_cast<double>(end - first);
        overlap.chosen += frames * x;
        overlap.wanted += frames * y;
        overlap.both += frames * x * y;
    });
    return overlap;
}

}  // namespace keyreel::evaluate
