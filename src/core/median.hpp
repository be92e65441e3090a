#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <ranges>
#include <vector>

namespace keyreel {

/// The middle value, or the higher of two. `items` must not be empty.
template <class Items, class ValueOf = std::identity>
[[nodiscard]] auto median_of(const Items& items, ValueOf value_of = {}) {
    using Value = std::iter_value_t<std::projected<std::ranges::iterator_t<const Items>, ValueOf>>;
    std::vector<Value> values(std::size(items));
    std::ranges::transform(items, values.begin(), value_of);
    const auto middle = values.begin() + (std::ssize(values) / 2);
    std::ranges::nth_element(values, middle);
    return *middle;
}

}  // namespace keyreel
