#include "methods/fusion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "features/context.hpp"
#include "keyreel/error.hpp"
#include "learn/model.hpp"
#include "pretrained/networks.hpp"

namespace keyreel::methods {
namespace {

constexpr std::ptrdiff_t median_reach = 2;  // Seconds to either side.
constexpr std::ptrdiff_t shortest_chosen_run = 3;

SecondSets sets_fused_in(Fused features) {
    const bool handcrafted = features == Fused::handcrafted || features == Fused::both;
    return {.cues = features == Fused::context,
            .audio = handcrafted,
            .visual = handcrafted,
            .deep = features != Fused::handcrafted};
}

std::string as_command_line(const FusionOptions& options) {
    const SecondSets sets = sets_fused_in(options.features);
    std::string text = fmt::format("--features {}", to_string(options.features));
    if (sets.deep) text += fmt::format(" --backbone {}", to_string(options.backbone));
    if (sets.visual) text += fmt::format(" --object-rate {}", options.object_rate);
    return text;
}

}  // namespace

SecondSets sets_of(const FeatureOptions& options) {
    if (options.set == FeatureSet::fusion) return sets_fused_in(options.fusion.features);
    return {.visual = options.set == FeatureSet::visual, .deep = options.set == FeatureSet::deep};
}

SecondSets joined(SecondSets a, SecondSets b) {
    return {a.cues || b.cues, a.audio || b.audio, a.visual || b.visual, a.deep || b.deep};
}

bool needs_networks(SecondSets sets, const FusionOptions& options) {
    return sets.deep || (sets.visual && options.object_rate > 0);
}

void fetch_networks(SecondSets sets, const FusionOptions& options, const RunOptions& run) {
    if (sets.deep) (void)pretrained::Embedder(options.backbone, run);
    if (sets.visual && options.object_rate > 0) (void)pretrained::Detector(run);
}

FusionOptions of_use_for(SecondSets sets, FusionOptions options) {
    const FusionOptions usual;
    if (!sets.deep) options.backbone = usual.backbone;
    if (!sets.visual) options.object_rate = usual.object_rate;
    return options;
}

void check_use(SecondSets sets, const FusionOptions& options) {
    check_fusion(options);
    const FusionOptions used = of_use_for(sets, options);
    if (used.backbone != options.backbone) {
        throw OptionError("--backbone is for deep features, and none are asked for");
    }
    if (used.object_rate != options.object_rate) {
        throw OptionError("--object-rate is for visual features, and none are asked for");
    }
}

void check_fusion_sections(const Sections& sections) {
    if (!sections.fusion) return;
    check_use(sets_fused_in(sections.fusion->features), *sections.fusion);
    if (!sections.model) return;
    const std::optional<FeatureOptions>& learned = sections.model->content().inputs.features;
    if (learned && learned->fusion != *sections.fusion) {
        throw OptionError(fmt::format("the model learned with {}, not {}; leave those options out",
                                      as_command_line(learned->fusion),
                                      as_command_line(*sections.fusion)));
    }
}

FeatureTable fuse(FeatureTable sets, Fused features) {
    return features == Fused::context ? features::context_of(sets) : std::move(sets);
}

std::vector<std::string> fusion_columns(const FusionOptions& options) {
    return options.features == Fused::context
               ? features::context_names(pretrained::width_of(options.backbone))
               : second_columns(sets_fused_in(options.features), options);
}

Features measure_fusion(media::Video& video, const FusionOptions& options) {
    const SecondSets sets = sets_fused_in(options.features);
    check_use(sets, options);
    Features measured = measure_seconds(video, sets, options);
    measured.table = fuse(std::move(measured.table), options.features);
    measured.options = {.set = FeatureSet::fusion, .fusion = options};
    return measured;
}

std::vector<bool> smooth_choice(const std::vector<bool>& chosen) {
    const std::ptrdiff_t seconds = std::ssize(chosen);
    std::vector<bool> smooth(chosen.size());
    for (std::ptrdiff_t second = 0; second < seconds; ++second) {
        const auto first = chosen.begin() + std::max<std::ptrdiff_t>(second - median_reach, 0);
        const auto end = chosen.begin() + std::min(second + median_reach + 1, seconds);
        smooth[second] = std::count(first, end, true) > median_reach;
    }
    for (auto end = smooth.begin(); end != smooth.end();) {
        const auto first = std::find(end, smooth.end(), true);
        end = std::find(first, smooth.end(), false);
        if (end - first < shortest_chosen_run) std::fill(first, end, false);
    }
    return smooth;
}

}  // namespace keyreel::methods
