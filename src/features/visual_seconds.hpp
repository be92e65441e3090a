#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/video_index.hpp"

// Which frames stand for a second, and how their measures become its row.

namespace keyreel::features {

/// Ascending frames of a video.
using Samples = std::vector<std::int32_t>;

/// The rows of a table: the whole seconds of the source that some of its frames touch.
class SecondRows {
public:
    /// `index` must outlive this. `range` is not empty.
    SecondRows(const VideoIndex& index, FrameRange range);

    [[nodiscard]] const VideoIndex& index() const { return index_; }
    [[nodiscard]] FrameRange range() const { return range_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::vector<double> times() const;

    /// The row in which `frame` begins.
    [[nodiscard]] std::size_t of(std::int64_t frame) const;

    /// `count` of the frames that begin in each row, or as many as it has: spread evenly over the
    /// first frames of its `visual_rate` parts, and starting with the first.
    [[nodiscard]] Samples samples(int count) const;

private:
    const VideoIndex& index_;
    FrameRange range_;
    std::int64_t first_second_;
    std::size_t size_;
};

using Columns = std::vector<std::vector<float>>;

/// The means, row by row, of measures that are taken together.
class SecondMeans {
public:
    SecondMeans(std::size_t rows, std::size_t measures);

    void add(std::size_t row, std::span<const float> measures);

    /// Appends a column for each measure. A row that was given none repeats the latest that was,
    /// or else the first. If none was, all is zero.
    void append_to(Columns& columns) &&;

private:
    std::vector<int> counts_;
    Columns means_;
};

}  // namespace keyreel::features
