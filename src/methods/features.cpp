#include "methods/features.hpp"

#include <algorithm>
#include <utility>

#include "features/cues.hpp"
#include "features/importance.hpp"
#include "media/audio.hpp"
#include "methods/onlooker.hpp"

namespace keyreel {
namespace methods {
namespace {

FeatureTable measure_cues(media::Video& video) {
    features::CueMeter meter(video.index(), video.selection());
    const std::vector<std::int32_t> frames = media::every_frame(video.selection());
    show_to({frames,
             [&](std::int64_t frame, const media::Glance& glance) {
                 meter.see(frame, glance.thumbnail, glance.sharpness);
             }},
            video, "measuring");
    features::Sound sound;
    if (auto loudness = media::measure_loudness(video, {}, {})) {
        sound = {std::move(loudness->decibels), loudness->start_seconds, loudness->step};
    }
    return std::move(meter).finish(sound).table;
}

}  // namespace

FeatureSet features_of(Method method) {
    return method == Method::coding ? FeatureSet::coding : FeatureSet::automatic;
}

Features measure(media::Video& video, const FeatureOptions& options) {
    FeatureTable table = measure_cues(video);
    Summary met = video.summary();
    return {std::move(table), options, std::move(met.lost), std::move(met.warnings)};
}

Scores score_without_labels(Method /*method*/, const FeatureTable& table) {
    Scores scores;
    for (const double value : features::score_importance(table)) {
        scores.values.push_back(static_cast<float>(value));
        scores.chosen.push_back(value >= 0.5);
    }
    return scores;
}

}  // namespace methods

Features extract_features(const Recording& recording, const FeatureOptions& options,
                          const RunOptions& run) {
    media::Video video(recording, run);
    return methods::measure(video, options);
}

}  // namespace keyreel
