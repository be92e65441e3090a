#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "keyreel/analysis.hpp"
#include "keyreel/feature_table.hpp"

namespace keyreel {

inline constexpr std::array all_feature_sets{
    FeatureSet::automatic, FeatureSet::coding, FeatureSet::audio,  FeatureSet::visual,
    FeatureSet::deep,      FeatureSet::fusion, FeatureSet::latent, FeatureSet::pixels};

struct FeatureOptions {
    FeatureSet set = FeatureSet::automatic;
    /// Only for `coding`: code even HEVC input anew, so that its values compare with other input's.
    bool reencode = false;
    FusionOptions fusion;  ///< For `visual`, `deep` and `fusion`.

    friend bool operator==(FeatureOptions, FeatureOptions) = default;
};

struct Features {
    FeatureTable table;
    FeatureOptions options;       ///< Those that give this kind of values for any video.
    std::vector<TimeRange> lost;  ///< What is damaged or missing of the input; each has a warning.
    std::vector<std::string> warnings;
};

/// Measures a video. `encoder` is a multiview model for the `latent` set, which without one fits
/// its own. Throws OptionError, InputError and Cancelled.
[[nodiscard]] Features extract_features(const Recording& recording,
                                        const FeatureOptions& options = {},
                                        const RunOptions& run = {},
                                        const std::optional<Model>& encoder = {});

}  // namespace keyreel
