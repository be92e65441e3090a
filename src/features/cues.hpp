#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/appearance.hpp"
#include "core/thumbnail.hpp"
#include "core/video_index.hpp"
#include "features/sound.hpp"
#include "keyreel/feature_table.hpp"

namespace keyreel::features {

/// The columns of `Cues::table`, in order.
inline constexpr std::array<std::string_view, 10> cue_names{
    "motion",  "coded_motion", "novelty",   "recurrence", "sharpness",
    "entropy", "blank",        "from_ends", "loudness",   "onset"};

/// What the default method knows of each second. docs/skim.md defines the columns.
struct Cues {
    FeatureTable table;  ///< A row for each whole second of the source that the range touches.
    std::vector<Appearance> looks;  ///< One for each row.
};

/// Measures cues from as many or as few pictures as it is shown. A second without a picture of
/// its own takes the latest. It holds under a kilobyte for each second.
class CueMeter {
public:
    /// `index` must outlive the meter. `range` is not empty.
    CueMeter(const VideoIndex& index, FrameRange range);

    /// Frames ascend, and lie in the range.
    void see(std::int64_t frame, const Thumbnail& picture, float sharpness);

    [[nodiscard]] Cues finish(const Sound& sound) &&;

private:
    struct Mean {
        float sum = 0;
        int count = 0;

        void add(float value);
        [[nodiscard]] float value() const;
    };

    struct Second {
        Mean change;
        Mean sharpness;
        Mean entropy;
        Mean blank;
    };

    struct Sample {
        std::int64_t frame = 0;
        Thumbnail picture;
        float change = 0;  ///< Since the sample before.
    };

    [[nodiscard]] std::size_t row_of(std::int64_t frame) const;

    /// Notes a change that happened somewhere after the last sample, up to `frame`.
    void spread_change(std::int64_t frame, float change);
    void fill_unseen_seconds();
    [[nodiscard]] std::vector<float> coded_bytes() const;

    const VideoIndex& index_;
    FrameRange range_;
    double first_second_;
    std::vector<Second> seconds_;
    std::vector<Appearance> looks_;
    std::vector<float> bytes_;
    std::optional<Sample> last_;
};

}  // namespace keyreel::features
