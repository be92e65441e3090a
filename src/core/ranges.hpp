#pragma once

#include <algorithm>
#include <vector>

namespace keyreel {

/// Sorted, with those that touch or overlap joined. A range is any pair of a start and an end.
template <class Range>
[[nodiscard]] std::vector<Range> joined(std::vector<Range> ranges) {
    std::ranges::sort(ranges, {}, [](const Range& range) {
        const auto& [start, end] = range;
        return start;
    });
    std::vector<Range> result;
    for (const Range& range : ranges) {
        if (result.empty()) result.push_back(range);
        const auto& [start, end] = range;
        auto& [last_start, last_end] = result.back();
        if (start > last_end) {
            result.push_back(range);
        } else {
            last_end = std::max(last_end, end);
        }
    }
    return result;
}

}  // namespace keyreel
