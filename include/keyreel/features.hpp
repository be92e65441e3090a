#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "keyreel/analysis.hpp"
#include "keyreel/feature_table.hpp"

namespace keyreel {

enum class FeatureSet : std::uint8_t {
    automatic,  ///< "auto": the default method's cues, a row for each second.
    coding,     ///< 64 HEVC coding statistics, a row for each frame.
    audio,      ///< 136 statistics of the sound, a row for each second.
};

[[nodiscard]] std::string_view to_string(FeatureSet set);

inline constexpr std::array all_feature_sets{FeatureSet::automatic, FeatureSet::coding,
                                             FeatureSet::audio};

struct FeatureOptions {
    FeatureSet set = FeatureSet::automatic;
    /// Only for `coding`: code even HEVC input anew, so that its values compare with other input's.
    bool reencode = false;

    friend bool operator==(FeatureOptions, FeatureOptions) = default;
};

struct Features {
    FeatureTable table;
    FeatureOptions options;       ///< Those that give this kind of values for any video.
    std::vector<TimeRange> lost;  ///< What is damaged or missing of the input; each has a warning.
    std::vector<std::string> warnings;
};

/// Measures a video. Throws OptionError, InputError and Cancelled.
[[nodiscard]] Features extract_features(const Recording& recording,
                                        const FeatureOptions& options = {},
                                        const RunOptions& run = {});

}  // namespace keyreel
