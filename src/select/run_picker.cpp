#include "select/run_picker.hpp"

#include <algorithm>
#include <utility>

namespace keyreel::select {

std::vector<std::int64_t> RunPicker::add(const Take& take) {
    end_runs_before(take.views.front().frame);
    if (take.begins_shot) {
        shot_start_ = take.views.front().frame;
        if (by_shot_ || !has_entered_) settle();
    }
    for (View view : take.views) {
        view.flawed = view.flawed || take.is_flash();
        if (current_ < runs_.size() && runs_[current_].frames.contains(view.frame)) gather(view);
        end_runs_before(view.frame + view.frames);
    }
    return std::exchange(picked_, {});
}

void RunPicker::gather(const View& view) {
    constexpr std::size_t most_views = 2000;
    has_entered_ = true;
    if (views_.size() == most_views) {
        for (std::size_t i = 0; i < most_views / 2; ++i) {
            views_[i] = views_[2 * i];
            views_[i].absorb(views_[(2 * i) + 1]);
        }
        views_.resize(most_views / 2);
        merged_seconds_ = (view.start - views_.front().start) / (most_views / 2.0);
    }
    if (!views_.empty() && views_.back().seconds < merged_seconds_) {
        views_.back().absorb(view);
        return;
    }
    views_.push_back(view);
}

void RunPicker::settle() {
    if (const auto pick = picker_.add_as_one(views_)) picked_.push_back(*pick);
    views_.clear();
    merged_seconds_ = 0;
}

/// A cut in the scores counts even if the takes don't show it. But it comes late among B pictures,
/// and then the takes have begun its shot already.
bool RunPicker::goes_on_in(const Run& next) const {
    constexpr std::int64_t most_frames_late = 8;
    return next.follows_on && (!next.at_cut || next.frames.first - shot_start_ <= most_frames_late);
}

void RunPicker::end_runs_before(std::int64_t frame) {
    while (current_ < runs_.size() && runs_[current_].frames.end <= frame) {
        const Run* next = current_ + 1 < runs_.size() ? &runs_[current_ + 1] : nullptr;
        if (next == nullptr || !goes_on_in(*next)) {
            std::int64_t& end = runs_[current_].frames.end;
            std::int64_t spare_end = spare_ends_[current_];
            if (next != nullptr) spare_end = std::min(spare_end, next->frames.first);
            if (end < spare_end && std::ranges::all_of(views_, &View::flawed)) {
                end = spare_end;
                continue;
            }
            settle();
        }
        has_entered_ = false;
        ++current_;
    }
}

}  // namespace keyreel::select
