#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "keyreel/summary.hpp"
#include "select/content_picker.hpp"
#include "select/view.hpp"

namespace keyreel::select {

/// Frames that one key frame is to stand for.
struct Run {
    FrameRange frames;
    std::int64_t spare_end = 0;  ///< If they hold no clear picture, one up to here serves.
};

/// Lets a ContentPicker pick one frame from each run, whatever shots the run spans.
class RunPicker {
public:
    /// `runs` ascend, and no spare end lies beyond the next one's start.
    explicit RunPicker(std::vector<Run> runs) : runs_(std::move(runs)) {}

    /// Takes come in time order. Returns the frames picked for the runs that end within this one.
    std::vector<std::int64_t> add(const Take& take);

    /// All picks, in time order.
    [[nodiscard]] std::vector<Pick> finish() { return picker_.finish(); }

private:
    void gather(const View& view);
    void end_runs_before(std::int64_t frame, std::vector<std::int64_t>& picked);

    std::vector<Run> runs_;
    std::size_t current_ = 0;
    std::vector<View> views_;    ///< Of the current run.
    double merged_seconds_ = 0;  ///< In a long run, views are merged until each stands for this.
    ContentPicker picker_;
};

}  // namespace keyreel::select
