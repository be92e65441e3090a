#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "keyreel/analysis.hpp"
#include "select/content_picker.hpp"
#include "select/row_pool.hpp"
#include "select/view.hpp"

namespace keyreel::select {

/// Lets a selector pick frames by their rows of features, among those whose pictures are clear and
/// different. Its memory follows the number of picks, not the video's length.
class RowPicker {
public:
    /// Has room for `count` picks, and for as many as the content calls for.
    explicit RowPicker(std::size_t count);

    /// Takes come in time order, with a row for each view, which it moves from.
    void add(const Take& take, std::span<std::vector<float>> rows);

    /// Ends the takes.
    void finish();

    /// In time order. Without `count`, as many as the default method would pick from the takes.
    /// None if there are too few clear and different pictures.
    [[nodiscard]] std::vector<Pick> pick(Selector selector, std::optional<int> count,
                                         const RunOptions& run) const;

private:
    [[nodiscard]] std::vector<bool> find_glimpses(std::span<const View> views);
    void rule_out_repeats();

    RowPool pool_;
    std::map<std::int64_t, View> views_;  ///< Of the rows in the pool, by frame.
    std::vector<Candidate> candidates_;   ///< Once finished.

    ContentPicker content_;
    std::size_t content_count_ = 0;
    std::optional<Thumbnail> home_;  ///< Of the latest still scene that had one.
};

}  // namespace keyreel::select
