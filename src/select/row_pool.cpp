#include "select/row_pool.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "select/kernels.hpp"

namespace keyreel::select {
namespace {

bool outlasts(const Candidate& a, const Candidate& b) {
    return a.flaw != b.flaw ? a.flaw < b.flaw : a.weight >= b.weight;
}

}  // namespace

std::size_t RowPool::room_for(std::size_t count) {
    return std::max(most_compared_rows, count * 3 / 2);
}

void RowPool::expect_picks(std::size_t count) { room_ = std::max(room_, room_for(count)); }

std::optional<std::int64_t> RowPool::add(Candidate row) {
    const std::int64_t number = row.number;
    const auto place = entries_.emplace_hint(entries_.end(), number, Entry{std::move(row)});
    if (place != entries_.begin()) offer(std::prev(place));
    if (entries_.size() <= room_) return std::nullopt;
    return merge_cheapest();
}

std::vector<Candidate> RowPool::finish() {
    std::vector<Candidate> rows;
    rows.reserve(entries_.size());
    for (auto& [number, entry] : entries_) rows.push_back(std::move(entry.row));
    *this = {};
    return rows;
}

void RowPool::withdraw(Place place) {
    if (const auto cost = std::exchange(place->second.cost, {})) {
        merges_.erase({*cost, place->first});
    }
}

/// Works out afresh what it costs to merge an entry with the one before.
void RowPool::offer(Place place) {
    withdraw(place);
    const bool touches_an_end = place == entries_.begin() || std::prev(place) == entries_.begin() ||
                                std::next(place) == entries_.end();
    if (touches_an_end) return;
    const Candidate& before = std::prev(place)->second.row;
    const Candidate& row = place->second.row;
    if (before.flaw < 0 && row.flaw < 0) return;
    float square = 0;
    squared_distances(std::array{before.values.data()}, std::array{row.values.data()},
                      row.values.size(), &square, 1);
    const double cost = (outlasts(before, row) ? row : before).weight * std::sqrt(square);
    place->second.cost = cost;
    merges_.emplace(cost, place->first);
}

std::int64_t RowPool::merge_cheapest() {
    auto goes = entries_.find(merges_.begin()->second);
    auto stays = std::prev(goes);
    if (!outlasts(stays->second.row, goes->second.row)) std::swap(stays, goes);
    stays->second.row.weight += goes->second.row.weight;
    const std::int64_t number = goes->first;
    withdraw(goes);
    entries_.erase(goes);
    offer(stays);
    offer(std::next(stays));
    return number;
}

}  // namespace keyreel::select
