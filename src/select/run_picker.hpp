#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "select/content_picker.hpp"
#include "select/score_track.hpp"
#include "select/view.hpp"

namespace keyreel::select {

/// Lets a ContentPicker pick one frame from each run. Runs that follow on count as one, unless a
/// shot begins between them.
class RunPicker {
public:
    /// `spare_ends` has one for each run: if that holds no clear picture, one up to there serves.
    /// With `by_shot`, a run gives a frame for each shot that it spans.
    RunPicker(std::vector<Run> runs, std::vector<std::int64_t> spare_ends, bool by_shot = false)
        : runs_(std::move(runs)), spare_ends_(std::move(spare_ends)), by_shot_(by_shot) {}

    /// Takes come in time order. Returns the frames picked for the runs that end within this one.
    std::vector<std::int64_t> add(const Take& take);

    /// All picks, in time order.
    [[nodiscard]] std::vector<Pick> finish() { return picker_.finish(); }

private:
    void gather(const View& view);
    void settle();
    [[nodiscard]] bool goes_on_in(const Run& next) const;
    void end_runs_before(std::int64_t frame);

    std::vector<Run> runs_;
    std::vector<std::int64_t> spare_ends_;
    bool by_shot_;
    std::int64_t shot_start_ = 0;  ///< The frame at which the takes last began a shot.
    std::size_t current_ = 0;
    bool has_entered_ = false;  ///< A view of the current run was gathered.

    std::vector<View> views_;    ///< That the next pick is to stand for.
    double merged_seconds_ = 0;  ///< In a long run, views are merged until each stands for this.
    std::vector<std::int64_t> picked_;  ///< Since the take began.
    ContentPicker picker_;
};

}  // namespace keyreel::select
