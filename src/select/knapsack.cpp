// The 0/1 knapsack, exactly. A bound settles most items, and dynamic programming the rest.

#include <algorithm>
#include <cmath>
#include <limits>

#include "keyreel/error.hpp"
#include "keyreel/keyshots.hpp"

namespace keyreel {
namespace {

using Items = std::span<const KnapsackItem>;
using Places = std::vector<std::size_t>;

double density(const KnapsackItem& item) { return item.value / static_cast<double>(item.weight); }

/// What filling the knapsack with the densest items first tells of the best choice.
struct Bound {
    double price = 0;  ///< Of a unit of weight: the density of the first item that doesn't fit.
    double slack = 0;  ///< How far the best choice can be from one that may split that item.
};

Bound bound_of(Items items, Places places, std::int64_t room) {
    constexpr double rounding = 1e-9;
    std::ranges::stable_sort(places, std::greater{},
                             [&](std::size_t place) { return density(items[place]); });
    Bound bound;
    double greedy = 0;
    double split = 0;
    for (const std::size_t place : places) {
        const KnapsackItem& item = items[place];
        if (item.weight <= room) {
            room -= item.weight;
            greedy += item.value;
        } else if (bound.price == 0) {
            bound.price = density(item);
            split = greedy + (bound.price * static_cast<double>(room));
        }
    }
    if (bound.price > 0) bound.slack = split - greedy + (rounding * split);
    return bound;
}

/// Adds the best choice among `places` to `chosen`. Only choices that beat every lighter one are
/// carried along, so large weights cost no more than small ones.
void choose_among(Items items, const Places& places, std::int64_t capacity, Places& chosen) {
    constexpr std::size_t none = std::numeric_limits<std::size_t>::max();
    struct Link {
        std::size_t place;
        std::size_t rest;
    };
    struct Choice {
        KnapsackItem total;
        std::size_t link = none;
    };
    std::vector<Link> links;
    std::vector<Choice> front(1);  // Rising in weight and in value.
    std::vector<Choice> next;
    for (const std::size_t place : places) {
        const KnapsackItem& item = items[place];
        next.clear();
        const auto gains = [&](double value) {
            return next.empty() || value > next.back().total.value;
        };
        const auto keep = [&](const Choice& choice) {
            if (!gains(choice.total.value)) return;
            if (!next.empty() && next.back().total.weight == choice.total.weight) next.pop_back();
            next.push_back(choice);
        };
        auto without = front.begin();
        for (const auto& [total, link] : front) {
            if (item.weight > capacity - total.weight) break;
            const KnapsackItem with{total.value + item.value, total.weight + item.weight};
            while (without != front.end() && without->total.weight <= with.weight) keep(*without++);
            if (!gains(with.value)) continue;
            keep({with, links.size()});
            links.push_back({place, link});
        }
        std::for_each(without, front.end(), keep);
        std::swap(front, next);
    }
    for (std::size_t link = front.back().link; link != none; link = links[link].rest) {
        chosen.push_back(links[link].place);
    }
}

}  // namespace

std::vector<std::size_t> solve_knapsack(Items items, std::int64_t capacity) {
    if (capacity < 0) throw OptionError("a knapsack's capacity must be 0 or more");
    Places chosen;
    Places open;
    for (std::size_t place = 0; place < items.size(); ++place) {
        const auto [value, weight] = items[place];
        if (!std::isfinite(value) || weight < 0) {
            throw OptionError("a knapsack's items need finite values, and weights of 0 or more");
        }
        if (value > 0 && weight <= capacity) (weight == 0 ? chosen : open).push_back(place);
    }

    // To leave out an item that is worth more than its weight's price, or to take one that is
    // worth less, loses the difference. No best choice loses more than the slack.
    const Bound bound = bound_of(items, open, capacity);
    Places doubtful;
    for (const std::size_t place : open) {
        const auto [value, weight] = items[place];
        const double profit = value - (bound.price * static_cast<double>(weight));
        if (profit > bound.slack) {
            chosen.push_back(place);
            capacity -= weight;
        } else if (profit >= -bound.slack) {
            doubtful.push_back(place);
        }
    }
    choose_among(items, doubtful, capacity, chosen);
    std::ranges::sort(chosen);
    return chosen;
}

}  // namespace keyreel
