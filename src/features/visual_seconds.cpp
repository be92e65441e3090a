#include "features/visual_seconds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "keyreel/method.hpp"

namespace keyreel::features {

SecondRows::SecondRows(const VideoIndex& index, FrameRange range)
    : index_(index),
      range_(range),
      first_second_(static_cast<std::int64_t>(index.seconds(range.first))),
      size_(static_cast<std::int64_t>(std::ceil(index.seconds(range.end))) - first_second_) {}

std::vector<double> SecondRows::times() const {
    std::vector<double> times(size_);
    std::iota(times.begin(), times.end(), static_cast<double>(first_second_));
    return times;
}

std::size_t SecondRows::of(std::int64_t frame) const {
    return static_cast<std::int64_t>(index_.seconds(frame)) - first_second_;
}

Samples SecondRows::samples(int count) const {
    constexpr TimeBase part{1, visual_rate};
    Samples chosen;
    for (std::int64_t frame = range_.first; frame < range_.end;) {
        Samples firsts;
        for (const std::size_t row = of(frame); frame < range_.end && of(frame) == row;) {
            firsts.push_back(static_cast<std::int32_t>(frame));
            frame = index_.first_frame_from({index_.time(frame).floor_to(part).ticks + 1, part});
        }
        const std::size_t taken = std::min<std::size_t>(count, firsts.size());
        for (std::size_t i = 0; i < taken; ++i) chosen.push_back(firsts[i * firsts.size() / taken]);
    }
    return chosen;
}

SecondMeans::SecondMeans(std::size_t rows, std::size_t measures)
    : counts_(rows), means_(measures, std::vector<float>(rows)) {}

void SecondMeans::add(std::size_t row, std::span<const float> measures) {
    // Unlike a sum and a division, this leaves a constant exact. Scaling would blow its noise up.
    const auto count = static_cast<float>(++counts_[row]);
    for (std::size_t i = 0; i < means_.size(); ++i) {
        means_[i][row] += (measures[i] - means_[i][row]) / count;
    }
}

void SecondMeans::append_to(Columns& columns) && {
    const auto first = std::ranges::find_if(counts_, [](int count) { return count > 0; });
    for (std::vector<float>& column : means_) {
        float latest = first == counts_.end() ? 0 : column[first - counts_.begin()];
        for (std::size_t row = 0; row < column.size(); ++row) {
            if (counts_[row] > 0) latest = column[row];
            column[row] = latest;
        }
        columns.push_back(std::move(column));
    }
}

}  // namespace keyreel::features
