#include "features/context.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "features/cues.hpp"
#include "features/scenes.hpp"

namespace keyreel::features {

FeatureTable context_of(const FeatureTable& cues_and_deep) {
    FeatureTable context({cues_and_deep.times().begin(), cues_and_deep.times().end()});
    for (const std::string_view name : cue_names) {
        const auto values = cues_and_deep[name];
        context.add(std::string(name), {values.begin(), values.end()});
    }
    context.add("inwardness", inwardness_of(context.rows()));

    const auto deep = columns_named(cues_and_deep, deep_prefix);
    const Scenes scenes(deep);
    scenes.add_cues(context);
    const std::vector<std::string> names = context_names(deep.size());
    for (std::vector<float>& values : scenes.blend(deep)) {
        context.add(names[context.columns().size()], std::move(values));
    }
    return context;
}

std::vector<std::string> context_names(std::size_t deep_width) {
    std::vector<std::string> names(cue_names.begin(), cue_names.end());
    names.emplace_back("inwardness");
    names.insert(names.end(), scene_cue_names.begin(), scene_cue_names.end());
    for (std::size_t i = 0; i < deep_width; ++i) {
        names.push_back(fmt::format("{}{}", blended_prefix, i));
    }
    return names;
}

std::vector<float> inwardness_of(std::size_t seconds) {
    const double climb = std::min(seconds / 2.0, 120.0);
    std::vector<float> values(seconds);
    for (std::size_t row = 0; row < seconds; ++row) {
        const double from_end = std::min(row, seconds - 1 - row) + 0.5;
        values[row] = std::sin(std::numbers::pi / 2 * std::min(from_end / climb, 1.0));
    }
    return values;
}

}  // namespace keyreel::features
