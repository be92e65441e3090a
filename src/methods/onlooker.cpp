#include "methods/onlooker.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace keyreel::methods {

void show_to(const Onlooker& onlooker, media::Video& video, std::string_view stage,
             media::Quality quality) {
    using Item = std::pair<std::int64_t, media::Glance>;
    video.scan<Item>(
        {stage, media::split_into_runs(video.index(), onlooker.frames), quality},
        [](const media::FrameSource& next_frame, const auto& emit) {
            while (const auto frame = next_frame()) {
                if (!frame->damaged) emit({frame->number, media::glance_at(*frame)}, sizeof(Item));
            }
        },
        [&](const Item& item) { onlooker.see(item.first, item.second); });
}

std::vector<media::Run> share_runs(const VideoIndex& index, const std::vector<media::Run>& runs,
                                   const Onlooker& onlooker) {
    std::vector<media::Run> shared;
    std::span<const std::int32_t> left = onlooker.frames;
    const auto take_before = [&](std::int64_t end) {
        const auto taken = left.first(std::ranges::lower_bound(left, end) - left.begin());
        left = left.subspan(taken.size());
        return taken;
    };
    const auto add_runs_before = [&](std::int64_t end) {
        std::ranges::move(media::split_into_runs(index, take_before(end)),
                          std::back_inserter(shared));
    };
    for (const media::Run& run : runs) {
        add_runs_before(index.gop_of(run.front()).frames.first);
        std::ranges::set_union(run, take_before(index.gop_of(run.back()).frames.end),
                               std::back_inserter(shared.emplace_back()));
    }
    add_runs_before(index.frame_count());
    return shared;
}

}  // namespace keyreel::methods
