#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "evaluate/collection.hpp"
#include "keyreel/evaluation.hpp"

// What a study's options spell out, and which of them have no use.

namespace keyreel::evaluate {

/// Features that are scored label-free and learned from.
struct Source {
    std::string name;
    Method method = Method::automatic;
    std::optional<FeatureOptions> features;  ///< Absent: those that the data set stores.
};

/// One cell of the grid.
struct Setting {
    std::string name;
    Recipe recipe;
    bool augmented = false;
};

/// The features that `method` measures in a study, with those of `fusion` that they have use for.
[[nodiscard]] FeatureOptions features_for(const Study& study, Method method,
                                          const FusionOptions& fusion);

/// Those, or none where the collection's stored features take the default method's place.
[[nodiscard]] std::optional<FeatureOptions> features_in(const Collection& collection, Method method,
                                                        const FusionOptions& fusion);

[[nodiscard]] std::vector<Source> sources_of(const Comparison& comparison,
                                             const Collection& collection);

[[nodiscard]] std::vector<Setting> settings_of(const Comparison& comparison, const Study& study,
                                               const Source& source);

/// Both throw OptionError. `models` are those that the comparison names.
void check_options(const Study& study, const Recipe& recipe);
void check_options(const Study& study, const Comparison& comparison, std::span<const Model> models);

}  // namespace keyreel::evaluate
