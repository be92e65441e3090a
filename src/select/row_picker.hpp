#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "keyreel/analysis.hpp"
#include "select/content_picker.hpp"
#include "select/motion.hpp"
#include "select/row_pool.hpp"
#include "select/view.hpp"

namespace keyreel::select {

/// Lets a selector pick frames by their rows of features, among those whose pictures are clear and
/// different. Its memory follows the number of picks, not the video's length.
class RowPicker {
public:
    /// Has room for `count` picks, and for as many as the content calls for. `motions` ascend.
    RowPicker(std::size_t count, std::vector<Motion> motions);

    /// Takes come in time order, with a row for each view, which it moves from.
    void add(const Take& take, std::span<std::vector<float>> rows);

    /// Ends the takes.
    void finish();

    /// In time order. Without `count`, each shot gets as many as a ContentPicker would give it.
    /// No motion goes without a pick while another has two.
    /// None if there are too few clear and different pictures, or over `max_keyframes` are due.
    [[nodiscard]] std::vector<Pick> pick(Selector selector, std::optional<int> count,
                                         const RunOptions& run) const;

private:
    struct ShotQuota {
        std::int64_t first_frame = 0;
        std::size_t picks = 0;
    };

    [[nodiscard]] const ShotQuota& shot_of(std::int64_t frame) const;
    /// Null if `frame` lies in none.
    [[nodiscard]] const Motion* motion_at(std::int64_t frame) const;
    [[nodiscard]] std::vector<int> flaws_of(const Take& take);
    void rule_out_repeats();
    [[nodiscard]] std::vector<Pick> pick_by_shot(Selector selector, const RunOptions& run) const;
    [[nodiscard]] std::optional<Pick> new_pick_in(const Motion& motion,
                                                  std::span<const Pick> picks) const;
    void show_each_motion(std::vector<Pick>& picks, bool keep_count) const;

    std::vector<Motion> motions_;
    RowPool pool_;
    std::map<std::int64_t, View> views_;  ///< Of the candidates, by frame.
    std::vector<Candidate> candidates_;   ///< Once finished.

    ContentPicker content_;
    std::vector<ShotQuota> shots_;
    std::size_t content_picks_ = 0;  ///< Of all shots.
    std::optional<Thumbnail> home_;  ///< Of the latest still scene that had one.
};

}  // namespace keyreel::select
