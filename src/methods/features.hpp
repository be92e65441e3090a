#pragma once

#include "core/scores.hpp"
#include "keyreel/features.hpp"
#include "keyreel/method.hpp"
#include "media/video.hpp"

// The features of each method, and what it makes of them without a model.

namespace keyreel::methods {

[[nodiscard]] FeatureSet features_of(Method method);

/// keyreel::extract_features() on a video that is open already.
[[nodiscard]] Features measure(media::Video& video, const FeatureOptions& options);

/// `table` is of the method's feature set.
[[nodiscard]] Scores score_without_labels(Method method, const FeatureTable& table);

}  // namespace keyreel::methods
