#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/turn.hpp"
#include "core/video_index.hpp"
#include "hevc/picture.hpp"
#include "keyreel/feature_table.hpp"

// The 64 features of the coding method. See docs/coding.md.

namespace keyreel::features {

inline constexpr std::size_t coding_feature_count = 64;
using CodingRow = std::array<float, coding_feature_count>;

/// In the order of a row.
[[nodiscard]] std::vector<std::string> coding_feature_names();

/// What a picture's own syntax doesn't tell.
struct CodingContext {
    Turn turn;
    int order_counts_per_frame = 1;
    /// The measured mean squared error of each CTU. If empty, it is estimated from the quantiser.
    std::span<const float> errors;
};

/// Describes the CTUs that could be read. All is 0 if there are none.
[[nodiscard]] CodingRow describe_coding(const hevc::Picture& picture, const CodingContext& context);

/// A table with a row for each of some frames, filled in any order. Rows start as zeros.
class CodingTable {
public:
    /// `index` must outlive the table.
    CodingTable(const VideoIndex& index, FrameRange frames);

    /// Passes over a frame that has no row. Threads may set different frames at once.
    void set(std::int64_t frame, const CodingRow& row);

    /// Gives each frame that was not set, and starts in none of the ascending ranges of `lost`, the
    /// last row that was set before it, or else the first.
    void bridge_gaps(std::span<const TimeRange> lost);

    [[nodiscard]] FeatureTable finish() &&;

private:
    const VideoIndex& index_;
    FrameRange frames_;
    std::array<std::vector<float>, coding_feature_count> columns_;
};

}  // namespace keyreel::features
