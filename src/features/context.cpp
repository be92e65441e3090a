#include "features/context.hpp"

#include <fmt/format.h>

#include "features/cues.hpp"
#include "features/deep_cues.hpp"

namespace keyreel::features {

FeatureTable context_of(const FeatureTable& cues_and_deep) {
    const FeatureTable deep_cues = deep_cues_of(cues_and_deep);
    FeatureTable context({deep_cues.times().begin(), deep_cues.times().end()});
    for (const std::string_view name : cue_names) {
        const auto values = cues_and_deep[name];
        context.add(std::string(name), {values.begin(), values.end()});
    }
    for (const auto& [name, values] : deep_cues.columns()) context.add(name, values);
    for (const FeatureTable::Column* column : deep_columns_of(cues_and_deep)) {
        context.add(column->name, column->values);
    }
    return context;
}

std::vector<std::string> context_names(std::size_t deep_width) {
    std::vector<std::string> names(cue_names.begin(), cue_names.end());
    names.insert(names.end(), deep_cue_names.begin(), deep_cue_names.end());
    for (std::size_t i = 0; i < deep_width; ++i) names.push_back(fmt::format("deep_{}", i));
    return names;
}

}  // namespace keyreel::features
