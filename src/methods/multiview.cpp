#include "methods/multiview.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "methods/events.hpp"
#include "methods/latent.hpp"
#include "methods/multiview_plan.hpp"
#include "methods/onlooker.hpp"
#include "methods/take_splitter.hpp"

namespace keyreel::methods {
namespace {

/// Passes on views with their rows as takes, each stretch by itself.
class TakeFeeder {
public:
    TakeFeeder(const VideoIndex& index, std::span<const FrameRange> stretches,
               select::RowPicker& picker)
        : stretches_(stretches), splitter_(index, [this, &picker](const select::Take& take) {
              picker.add(take, std::span(rows_).first(take.views.size()));
              rows_.erase(rows_.begin(), rows_.begin() + std::ssize(take.views));
          }) {}

    /// Views come in time order, and lie in the stretches.
    void push(const select::View& view, std::vector<float> row) {
        while (view.frame >= stretches_.front().end) end_stretch();
        if (!moment_.empty() && view.start - moment_.front().start >= 1) end_moment();
        moment_.push_back(view);
        rows_.push_back(std::move(row));
    }

    void end_stretch() {
        end_moment();
        splitter_.finish(stretches_.front().end);
        stretches_ = stretches_.subspan(1);
    }

private:
    /// Blur and a scene's background are judged by the views at hand: here, each second's sharpest.
    void end_moment() {
        if (moment_.empty()) return;
        std::ranges::max_element(moment_, {}, &select::View::sharpness)->at_hand = true;
        for (const select::View& view : std::exchange(moment_, {})) splitter_.push({view});
    }

    std::span<const FrameRange> stretches_;  ///< The current one, and those to come.
    std::vector<select::View> moment_;
    std::vector<std::vector<float>> rows_;  ///< Of the views that are held back.
    TakeSplitter splitter_;
};

std::vector<std::int32_t> every_frame_of(std::span<const FrameRange> ranges) {
    std::vector<std::int32_t> frames;
    for (const FrameRange range : ranges) {
        std::ranges::copy(media::every_frame(range), std::back_inserter(frames));
    }
    return frames;
}

/// Decodes the selection's frames that are not among `seen`, to meet any damage in them.
void decode_others(media::Video& video, std::span<const std::int32_t> seen) {
    std::vector<std::int32_t> others;
    std::ranges::set_difference(media::every_frame(video.selection()), seen,
                                std::back_inserter(others));
    show_to({others, [](std::int64_t, const media::Glance&) {}}, video, "checking");
}

/// The whole second of the source in which the selection begins.
double first_second_of(const media::Video& video) {
    return std::floor(video.index().seconds(video.selection().first));
}

}  // namespace

void check_multiview(const Sections& sections) {
    const FeatureSet over = sections.multiview.value_or(MultiviewOptions{}).over;
    const auto refuse_unless = [&](bool is_of_use, std::string_view option) {
        if (is_of_use) return;
        throw OptionError(fmt::format("{} has no use with --over {}", option, to_string(over)));
    };
    refuse_unless(!sections.model || over == FeatureSet::latent, "--model");
    if (!sections.fusion || over == FeatureSet::fusion) return;
    const FusionOptions usual;
    const bool is_deep = over == FeatureSet::deep;
    const bool is_visual = over == FeatureSet::visual;
    refuse_unless(sections.fusion->features == usual.features, "--features");
    refuse_unless(is_deep || sections.fusion->backbone == usual.backbone, "--backbone");
    refuse_unless(is_visual || sections.fusion->object_rate == usual.object_rate, "--object-rate");
    refuse_unless(is_deep || is_visual, "an option of the fusion method");
}

Multiview::Multiview(media::Video& video, const Sections& sections,
                     const std::optional<std::vector<Event>>& events)
    : video_(video),
      options_(sections.multiview.value_or(MultiviewOptions{})),
      stretches_{video.selection()} {
    const bool must_fit = options_.over == FeatureSet::latent && !sections.model;
    if (events) {
        keep_to(*events, sections.events.value_or(EventOptions{}));
    } else if (must_fit) {
        keep_to(find_events(video, {}), {});
    }
    const FeatureOptions features{.set = options_.over,
                                  .fusion = sections.fusion.value_or(FusionOptions{})};
    rows_ = must_fit ? std::make_unique<RowReader>(video, features,
                                                   fit_encoder(video, every_frame_of(stretches_)))
                     : std::make_unique<RowReader>(video, features, sections.model);
    if (events || must_fit) return;

    // Without a lull there is just one event, and finding it would decode everything once more.
    survey_for({}, /*until_lull=*/true);
    if (!survey_) keep_to(find_events(video, {}), {});
}

void Multiview::keep_to(std::span<const Event> events, const EventOptions& options) {
    stretches_ = moving_stretches(events, video_.selection());
    motions_ = motions_of(video_.index(), events, options, video_.selection());
}

std::vector<select::Pick> Multiview::picks(const KeyframeOptions& options) {
    survey_for(options);
    if (options.exhaustive) decode_others(video_, survey_->frames);
    return survey_->picker.pick(options_.selector, options.count, video_.run());
}

select::ScoreTrack Multiview::importance() {
    constexpr double pick_reach = 1.5;  // Seconds.
    const std::vector<select::Pick> chosen = picks({});
    const std::vector<float>& motion = survey_->motion;
    // A cut changes all of the picture, and must not make all motion look small.
    std::vector<float> moving;
    std::ranges::copy_if(motion, std::back_inserter(moving), [](float share) { return share > 0; });
    std::ranges::sort(moving);
    const float much = moving.empty() ? 1 : moving[moving.size() * 3 / 4];

    select::ScoreTrack track;
    for (const float share : motion) {
        const double second = first_second_of(video_) + static_cast<double>(track.times.size());
        const auto start_of = [&](const select::Pick& pick) {
            return video_.index().seconds(pick.frame) - (second + 0.5);
        };
        const auto next = std::ranges::lower_bound(chosen, 0.0, {}, start_of);
        double gap = next == chosen.end() ? INFINITY : start_of(*next);
        if (next != chosen.begin()) gap = std::min(gap, -start_of(*std::prev(next)));
        const double nearness = std::exp(-0.5 * std::pow(gap / pick_reach, 2));
        track.times.push_back(second);
        track.scores.values.push_back((0.6 * nearness) +
                                      (0.4 * std::sqrt(std::min(share / much, 1.0F))));
        track.scores.chosen.push_back(gap <= pick_reach);
    }
    return track;
}

void Multiview::survey_for(const KeyframeOptions& options, bool until_lull) {
    const int count = options.count.value_or(1);
    std::vector<std::int32_t> frames =
        options.exhaustive ? every_frame_of(stretches_)
                           : sample_stretches(video_.index(), stretches_, motions_, count);
    const std::size_t room = select::RowPool::room_for(count);
    if (survey_ && survey_->frames == frames && survey_->room == room) return;
    survey_ = std::make_unique<Survey>(
        Survey{std::move(frames), room, {static_cast<std::size_t>(count), motions_}});
    if (!take_survey(*survey_, until_lull)) survey_.reset();
}

bool Multiview::take_survey(Survey& survey, bool until_lull) const {
    const VideoIndex& index = video_.index();
    const double first_second = first_second_of(video_);
    survey.motion.resize(std::ceil(index.seconds(video_.selection().end) - first_second));
    double last_motion = index.seconds(video_.selection().first);
    bool has_lull = false;
    const auto note_motion = [&](const select::View& before, const select::View& view) {
        const auto stretch = std::ranges::upper_bound(stretches_, view.frame, {}, &FrameRange::end);
        if (!stretch->contains(before.frame)) return;
        const float share = changed_share(before.thumbnail, view.thumbnail);
        constexpr float clock_or_noise = 0.005F;
        has_lull |= view.start - last_motion >= 1;  // Also one that lies between two samples.
        if (share > clock_or_noise) last_motion = view.start;
        for (auto second = static_cast<std::size_t>(before.start - first_second);
             second <= static_cast<std::size_t>(view.start - first_second); ++second) {
            survey.motion[second] = std::max(survey.motion[second], share);
        }
    };

    TakeFeeder feeder(index, stretches_, survey.picker);
    std::optional<select::View> last;
    const auto see = [&](std::int64_t frame, const media::Glance& glance, auto row) {
        const select::View view{.frame = frame,
                                .start = index.seconds(frame),
                                .sharpness = glance.sharpness,
                                .appearance = Appearance(glance.thumbnail),
                                .thumbnail = glance.thumbnail};
        if (last) note_motion(*last, view);
        last = view;
        feeder.push(view, std::move(row));
    };
    // In growing portions: a pass that is broken off would decode more with more threads.
    std::size_t portion = until_lull ? 16 : survey.frames.size();
    for (std::span<const std::int32_t> left = survey.frames; !left.empty(); portion *= 4) {
        portion = std::min(portion, left.size());
        rows_->read(left.first(portion), see);
        if (until_lull && has_lull) return false;
        left = left.subspan(portion);
    }
    feeder.end_stretch();
    survey.picker.finish();
    return true;
}

}  // namespace keyreel::methods
