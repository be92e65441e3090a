#include "methods/seconds.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <stdexcept>
#include <utility>

#include "features/cues.hpp"
#include "features/visual.hpp"
#include "keyreel/error.hpp"
#include "methods/audio.hpp"
#include "methods/cue_reader.hpp"
#include "methods/seconds_pictures.hpp"
#include "pretrained/networks.hpp"

namespace keyreel::methods {
namespace {

/// The set that has just those columns, or else the one that joins sets.
FeatureSet set_of(SecondSets sets) {
    if (int{sets.cues} + int{sets.audio} + int{sets.visual} + int{sets.deep} > 1)
        return FeatureSet::fusion;
    if (sets.cues) return FeatureSet::automatic;
    return sets.visual ? FeatureSet::visual : FeatureSet::deep;
}

void add_columns(FeatureTable& table, const FeatureTable& more) {
    for (const FeatureTable::Column& column : more.columns()) table.add(column.name, column.values);
}

}  // namespace

bool is_valid(const FusionOptions& options) {
    return options.features <= Fused::context && options.backbone <= Backbone::vgg19 &&
           options.object_rate >= 0 && options.object_rate <= visual_rate;
}

void check_fusion(const FusionOptions& options) {
    if (is_valid(options)) return;
    if (is_valid({options.features, options.backbone})) {
        throw OptionError(
            fmt::format("an object rate of {}: give 0 to {}", options.object_rate, visual_rate));
    }
    throw OptionError("the fusion method has no such features or backbone");
}

std::vector<std::string> second_columns(SecondSets sets, const FusionOptions& options) {
    check_fusion(options);
    std::vector<std::string> names;
    if (sets.cues) names.assign(features::cue_names.begin(), features::cue_names.end());
    if (sets.audio) std::ranges::move(audio_columns(), std::back_inserter(names));
    if (sets.visual) std::ranges::move(features::visual_feature_names(), std::back_inserter(names));
    for (std::size_t i = 0; sets.deep && i < pretrained::width_of(options.backbone); ++i) {
        names.push_back(fmt::format("deep_{}", i));
    }
    return names;
}

Features measure_seconds(media::Video& video, SecondSets sets, const FusionOptions& options) {
    std::vector<std::string> names = second_columns(sets, options);
    if (!sets.cues && !sets.visual && !sets.deep) {
        if (!sets.audio) throw std::logic_error("no set to measure");
        return measure_audio(video);
    }

    std::optional<AudioReader> audio;
    std::optional<CueReader> cues;
    if (sets.audio) audio.emplace(video);
    if (sets.cues) cues.emplace(video);
    features::Columns of_pictures = measure_pictures(
        video, sets, options, cues ? std::bind_front(&CueReader::see, &*cues) : Onlooker::See{});

    Features all{FeatureTable(features::SecondRows(video.index(), video.selection()).times()),
                 {set_of(sets), false, options}};
    if (cues) add_columns(all.table, cues->reading().cues.table);
    if (audio) {
        Features heard = std::move(*audio).finish();
        add_columns(all.table, heard.table);
        all.lost = std::move(heard.lost);
        all.warnings = std::move(heard.warnings);
    }
    for (std::vector<float>& values : of_pictures) {
        all.table.add(std::move(names.at(all.table.columns().size())), std::move(values));
    }
    note_video_losses(all, video.summary());
    return all;
}

}  // namespace keyreel::methods
