#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/scores.hpp"
#include "keyreel/features.hpp"
#include "keyreel/method.hpp"
#include "media/video.hpp"
#include "methods/onlooker.hpp"

// The features of each method, and the scores that it or a model gives them.

namespace keyreel::methods {

[[nodiscard]] FeatureSet features_of(Method method);

/// Whether measuring that set does, a pretrained one or the autoencoder.
[[nodiscard]] bool runs_a_network(const FeatureOptions& options);

/// Throws OptionError if `run` names a folder of weights that none of `measured` would read.
void check_weights_use(std::span<const FeatureOptions> measured, const RunOptions& run);

[[nodiscard]] std::vector<std::string> column_names(const FeatureTable& table);

/// Why `model` can't score features with these columns, if it can't. `coded_anew` is whether they
/// are coding features from x265.
[[nodiscard]] std::optional<std::string> misfit(const Model& model,
                                                std::span<const std::string> columns,
                                                bool coded_anew);

/// Throws OptionError unless `model` can score the features that `method` measures in a video.
void check_model(const Model& model, Method method);

/// keyreel::extract_features() on a video that is open already.
[[nodiscard]] Features measure(media::Video& video, const FeatureOptions& options,
                               const std::optional<Model>& encoder = {});

/// The features that `method` scores, of the kind that the model learned from if there is one.
/// Throws as check_model() does, also for a device or weights that they have no use for, and
/// InputError if the video cannot give that kind.
[[nodiscard]] FeatureTable measure_for(media::Video& video, Method method,
                                       const std::optional<Model>& model,
                                       const std::optional<FusionOptions>& fusion = {});

/// The pass from which the auto set is measured, for training and prediction alike: `see` gets
/// every undamaged frame of the selection, decoded exactly.
void show_for_cues(media::Video& video, const Onlooker::See& see);

/// By the model, or without one by the method's own rule. `table` is of the method's feature set.
/// Throws as check_model() does, also if the table's columns are not the model's.
[[nodiscard]] Scores score(const FeatureTable& table, Method method,
                           const std::optional<Model>& model, int threads);

/// What score() gives, for a table that is known to have the model's columns.
[[nodiscard]] Scores score_by(const learn::Model& model, const FeatureTable& table, int threads);

}  // namespace keyreel::methods
