#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace keyreel::select {

/// The most rows that are weighed against each other at once. The path's cost is cubic in it.
inline constexpr std::size_t most_compared_rows = 2000;

/// A row that stands for some neighbours too.
struct Candidate {
    std::int64_t number = 0;  ///< Of its row or frame.
    std::vector<float> values;
    double weight = 1;  ///< Over 0: of all that it stands for.
    int flaw = 0;       ///< The higher, the less it is wanted as a pick. May be below 0.
};

/// Holds a bounded number of candidates for a stream of rows, by merging the neighbours that lose
/// least by it. Of two, the less flawed stays, or else the heavier, with the weight of both. The
/// first row and the last always stay, and so do those with a flaw below 0: expect a pick for each.
class RowPool {
public:
    /// Makes room for enough to pick `count` from. The room never shrinks.
    void expect_picks(std::size_t count);

    /// Numbers ascend, and all rows are equally wide. Returns the number of a row that went.
    std::optional<std::int64_t> add(Candidate row);

    /// Hands over the candidates, in order.
    [[nodiscard]] std::vector<Candidate> finish();

    /// The room that picking `count` takes.
    [[nodiscard]] static std::size_t room_for(std::size_t count);

private:
    struct Entry {
        Candidate row;
        std::optional<double> cost;  ///< Of merging it with the one before, if that may be.
    };
    using Place = std::map<std::int64_t, Entry>::iterator;

    void withdraw(Place place);
    void offer(Place place);
    std::int64_t merge_cheapest();

    std::size_t room_ = most_compared_rows;
    std::map<std::int64_t, Entry> entries_;
    std::set<std::pair<double, std::int64_t>> merges_;  ///< Each entry's cost, and its number.
};

}  // namespace keyreel::select
