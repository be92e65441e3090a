#pragma once

#include <string>
#include <vector>

#include "keyreel/features.hpp"
#include "media/video.hpp"
#include "methods/seconds.hpp"

// What the fusion method makes of the sets that have a row for each second. See docs/fusion.md.

namespace keyreel::methods {

/// Those that go into the visual, deep or fusion set. Any other has none.
[[nodiscard]] SecondSets sets_of(const FeatureOptions& options);

[[nodiscard]] SecondSets joined(SecondSets a, SecondSets b);

/// Whether measuring `sets` takes a pretrained network.
[[nodiscard]] bool needs_networks(SecondSets sets, const FusionOptions& options);

/// Fetches and checks the weights of those networks. Throws as measuring would.
void fetch_networks(SecondSets sets, const FusionOptions& options, const RunOptions& run);

/// `options`, with the default in place of each that has no use in measuring `sets`.
[[nodiscard]] FusionOptions of_use_for(SecondSets sets, FusionOptions options);

/// Throws OptionError unless `options` are valid, and of use in measuring `sets`.
void check_use(SecondSets sets, const FusionOptions& options);

/// Throws OptionError if the fusion options have no use, or are not those of the model.
void check_fusion_sections(const Sections& sections);

/// The fusion set, from the sets that go into it, side by side.
[[nodiscard]] FeatureTable fuse(FeatureTable sets, Fused features);

[[nodiscard]] std::vector<std::string> fusion_columns(const FusionOptions& options);

[[nodiscard]] Features measure_fusion(media::Video& video, const FusionOptions& options);

/// The median of every five seconds, where those beyond the ends are not chosen; then, without its
/// runs of under three seconds.
[[nodiscard]] std::vector<bool> smooth_choice(const std::vector<bool>& chosen);

}  // namespace keyreel::methods
