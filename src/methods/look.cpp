#include "methods/look.hpp"

#include <algorithm>
#include <utility>
#include <variant>
#include <vector>

namespace keyreel::methods {
namespace {

/// Parts a run's views into moments, short stretches of like views, and keeps the picture of the
/// best in each. Its guesses decide only how much is decoded twice, and which of like frames wins.
template <class Emit>
class MomentKeeper {
public:
    explicit MomentKeeper(const Emit& emit) : emit_(emit) {}

    void add(const select::View& view, media::Frame frame) {
        const float step =
            views_.empty() ? 0 : changed_share(views_.back().thumbnail, view.thumbnail);
        if (!views_.empty() && begins_moment(view, step)) flush();
        // A cut's own step says nothing about the motion after it.
        recent_step_ = views_.empty() ? 0 : std::max(step, recent_step_ * 0.7F);

        // Steady pictures are better, and so are those that show more of what is happening. The
        // first may catch something as it only begins to enter.
        const float news =
            views_.empty() ? 0 : changed_share(views_.front().thumbnail, view.thumbnail);
        const float merit = view.sharpness * (views_.empty() ? 0.8F : 1 - (0.25F * step)) *
                            (1 + std::min(news, 0.3F));
        if (!view.appearance.is_blank() && (!picture_ || merit > best_merit_)) {
            best_merit_ = merit;
            picture_ = std::move(frame);
        }
        views_.push_back(view);
    }

    /// Emits the moment's views and starts the next.
    void flush() {
        for (const select::View& view : views_) {
            Look look{.view = view};
            if (picture_ && picture_->number == view.frame) {
                look.picture = picture_->detached();
                picture_.reset();
            }
            look.view.at_hand = look.picture.has_value();
            const std::size_t bytes = sizeof look + (look.picture ? look.picture->bytes() : 0);
            emit_(std::move(look), bytes);
        }
        views_.clear();
    }

private:
    /// `step` is the share of the picture that changed since the last view.
    [[nodiscard]] bool begins_moment(const select::View& view, float step) const {
        constexpr std::size_t most_views = 256;
        constexpr double usual_seconds = 2.5;
        constexpr double least_seconds = 0.3;
        constexpr float cut_distance = 0.3F;
        constexpr float least_jolt = 0.02F;
        const select::View& first = views_.front();
        const double age = view.start - first.start;
        const float distance = view.appearance.distance(views_.back().appearance);
        const bool jolts = step > least_jolt && step > 3 * recent_step_;
        if (views_.size() >= most_views || view.worth != first.worth) return true;
        if (age < least_seconds) return views_.size() > 1 && jolts && distance > cut_distance;
        return jolts || distance > cut_distance ||
               (age >= usual_seconds &&
                changed_share(first.thumbnail, view.thumbnail) > least_object_share);
    }

    const Emit& emit_;
    std::vector<select::View> views_;
    std::optional<media::Frame> picture_;
    float best_merit_ = 0;
    float recent_step_ = 0;
};

float worth_of(std::int64_t frame, std::span<const FrameRange> favoured) {
    const auto range = std::ranges::upper_bound(favoured, frame, {}, &FrameRange::end);
    return favoured.empty() || (range != favoured.end() && range->contains(frame)) ? 1 : 0.5F;
}

}  // namespace

void look_at(media::Video& video, std::span<const std::int32_t> frames,
             const std::function<void(Look&&)>& on_look, const Onlooker& onlooker,
             std::span<const FrameRange> favoured) {
    using Sight = std::pair<std::int64_t, media::Glance>;
    using Item = std::variant<Look, Sight>;
    const VideoIndex& index = video.index();
    video.scan<Item>(
        {"finding key frames", share_runs(index, media::split_into_runs(index, frames), onlooker)},
        [&](const media::FrameSource& next_frame, const auto& emit) {
            MomentKeeper keeper(emit);
            while (auto frame = next_frame()) {
                if (frame->damaged) continue;
                const media::Glance glance = media::glance_at(*frame);
                if (std::ranges::binary_search(onlooker.frames, frame->number)) {
                    emit(Sight{frame->number, glance}, sizeof(Item));
                }
                if (!std::ranges::binary_search(frames, frame->number)) continue;
                const select::View view{.frame = frame->number,
                                        .start = index.seconds(frame->number),
                                        .sharpness = glance.sharpness,
                                        .worth = worth_of(frame->number, favoured),
                                        .appearance = Appearance(glance.thumbnail),
                                        .thumbnail = glance.thumbnail};
                keeper.add(view, std::move(*frame));
            }
            keeper.flush();
        },
        [&](Item&& item) {
            if (const auto* sight = std::get_if<Sight>(&item)) {
                onlooker.see(sight->first, sight->second);
            } else {
                on_look(std::get<Look>(std::move(item)));
            }
        });
}

}  // namespace keyreel::methods
