#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "core/video_index.hpp"
#include "methods/look.hpp"
#include "select/view.hpp"

namespace keyreel::methods {

/// Groups a stream of views into takes, and marks the flawed ones. It holds back a bounded number
/// of views, of which a bounded number are at hand.
class TakeSplitter {
public:
    /// `index` must outlive the splitter. A take's views are valid during the call only.
    TakeSplitter(const VideoIndex& index, std::function<void(const select::Take&)> on_take);

    /// Looks come in time order.
    void push(Look&& look);

    /// The picture of a view in the take being passed on; null if it is not at hand.
    [[nodiscard]] const media::Frame* picture(std::int64_t frame) const;

    /// Passes on all that is left. The last view stands for the frames up to `end_frame`.
    /// Whatever is pushed next begins a shot.
    void finish(std::int64_t end_frame);

private:
    void extend_last_to(std::int64_t end_frame);
    [[nodiscard]] std::vector<bool> find_shot_starts();
    [[nodiscard]] bool is_cut_across_gap(const select::View& before,
                                         const select::View& after) const;
    void mark_weak_copies();
    [[nodiscard]] bool drop_spare_picture();
    void release(bool all);

    const VideoIndex& index_;
    std::function<void(const select::Take&)> on_take_;
    std::vector<select::View> views_;
    std::map<std::int64_t, media::Frame> pictures_;  ///< Of the views at hand, by frame.
    bool begins_shot_ = true;                        ///< Of the first view held.
};

}  // namespace keyreel::methods
