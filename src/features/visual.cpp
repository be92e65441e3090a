#include "features/visual.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

namespace keyreel::features {
namespace {

constexpr std::size_t kind_count = pretrained::object_kinds.size();
constexpr double visual_step = 1.0 / visual_rate;

}  // namespace

std::vector<std::string> visual_feature_names() {
    std::vector<std::string> names;
    const auto add_histogram = [&](const char* name, std::size_t bins) {
        for (std::size_t i = 0; i < bins; ++i) names.push_back(fmt::format("{}_{}", name, i));
    };
    for (const char* name : {"red", "green", "blue", "grey", "saturation"}) {
        add_histogram(name, vision::level_bins);
    }
    add_histogram("max_by_mean", vision::ratio_bins);
    names.insert(names.end(), {"difference", "face_count", "face_area", "flow_speed",
                               "flow_deviation", "flow_ratio", "shot_length"});
    for (const char* statistic : {"count", "confidence", "area"}) {
        for (const std::string_view kind : pretrained::object_kinds) {
            names.push_back(fmt::format("{}_{}", kind, statistic));
        }
    }
    for (std::string& name : names) name.insert(0, "visual_");
    return names;
}

VisualMeter::VisualMeter(const SecondRows& rows, double usual_frame)
    : rows_(rows),
      longest_move_(std::max(2 * visual_step, 1.5 * usual_frame)),
      samples_(rows.samples(visual_rate)),
      colours_(rows.size(), std::tuple_size_v<vision::Colours>),
      difference_(rows.size(), 1),
      faces_(rows.size(), 2),
      flow_(rows.size(), 3),
      objects_(rows.size(), 3 * kind_count) {}

void VisualMeter::see(std::int64_t frame, const vision::Sight& sight) {
    colours_.add(rows_.of(frame), sight.colours);
    faces_.add(rows_.of(frame), std::array{static_cast<float>(sight.faces), sight.face_area});
    // What moved while the video was damaged is not known.
    const bool follows =
        !seen_.empty() && *std::ranges::upper_bound(samples_, seen_.back()) == frame;
    if (follows && sight.motion) add_motion({seen_.back(), frame}, *sight.motion);
    seen_.push_back(static_cast<std::int32_t>(frame));
}

void VisualMeter::add_motion(FrameRange between, const vision::Motion& motion) {
    const double gap = rows_.index().time(between).seconds();
    // At an uneven frame rate, two samples can be an instant apart.
    const double taken = std::clamp(gap, visual_step / 2, longest_move_);
    const auto add = [&](std::size_t row, const vision::Motion& move) {
        const auto speed = static_cast<float>(move.flow / taken);
        difference_.add(row, std::array{move.difference});
        flow_.add(row, std::array{speed, move.deviation, speed / (move.deviation + 1)});
    };
    const std::size_t last = rows_.of(between.end);
    add(last, motion);
    // In the seconds between the two, no frame begins.
    for (std::size_t row = rows_.of(between.first) + 1; row < last; ++row) {
        add(row, gap > longest_move_ ? vision::Motion{} : motion);
    }
}

void VisualMeter::see_objects(std::int64_t frame, std::span<const pretrained::Detection> objects) {
    std::array<float, 3 * kind_count> measures{};
    for (const pretrained::Detection& object : objects) ++measures[object.kind];
    for (const pretrained::Detection& object : objects) {
        measures[kind_count + object.kind] += object.confidence / measures[object.kind];
        measures[(2 * kind_count) + object.kind] += object.area / measures[object.kind];
    }
    objects_.add(rows_.of(frame), measures);
}

void VisualMeter::append_to(Columns& columns, std::span<const std::int64_t> cuts) && {
    SecondMeans shot_length(rows_.size(), 1);
    for (const std::int32_t frame : seen_) {
        const auto next = std::ranges::upper_bound(cuts, frame);
        const FrameRange shot{next == cuts.begin() ? rows_.range().first : *(next - 1),
                              next == cuts.end() ? rows_.range().end : *next};
        shot_length.add(rows_.of(frame),
                        std::array{static_cast<float>(rows_.index().time(shot).seconds())});
    }
    for (SecondMeans* means : {&colours_, &difference_, &faces_, &flow_, &shot_length, &objects_}) {
        std::move(*means).append_to(columns);
    }
}

}  // namespace keyreel::features
