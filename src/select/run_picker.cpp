#include "select/run_picker.hpp"

#include <algorithm>

namespace keyreel::select {

std::vector<std::int64_t> RunPicker::add(const Take& take) {
    std::vector<std::int64_t> picked;
    for (View view : take.views) {
        end_runs_before(view.frame, picked);
        view.flawed = view.flawed || take.is_flash();
        if (current_ < runs_.size() && runs_[current_].frames.contains(view.frame)) gather(view);
    }
    end_runs_before(take.views.back().frame + take.views.back().frames, picked);
    return picked;
}

void RunPicker::gather(const View& view) {
    constexpr std::size_t most_views = 2000;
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

void RunPicker::end_runs_before(std::int64_t frame, std::vector<std::int64_t>& picked) {
    while (current_ < runs_.size() && runs_[current_].frames.end <= frame) {
        auto& [frames, spare_end] = runs_[current_];
        if (frames.end < spare_end && std::ranges::all_of(views_, &View::flawed)) {
            frames.end = spare_end;
            continue;
        }
        if (const auto pick = picker_.add_as_one(views_)) picked.push_back(*pick);
        views_.clear();
        merged_seconds_ = 0;
        ++current_;
    }
}

}  // namespace keyreel::select
