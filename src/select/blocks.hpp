#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "core/parallel_for.hpp"

namespace keyreel::select {

/// Parts `items` into equal blocks of up to `block_size`, and shares out `count` picks in
/// proportion to the usable items in each, or as many as there are of those. Calls
/// `pick(block, due)` in order for each block that gets any.
template <class Item>
void share_among_blocks(std::span<const Item> items, std::size_t block_size, std::size_t count,
                        const auto& is_usable, const auto& pick) {
    const std::size_t usable = std::ranges::count_if(items, is_usable);
    if (usable == 0) return;
    const std::size_t blocks = block_count(items.size(), block_size);
    for (std::size_t number = 0, seen = 0, given = 0; number < blocks; ++number) {
        const auto block = items.first((number + 1) * items.size() / blocks)
                               .subspan(number * items.size() / blocks);
        seen += std::ranges::count_if(block, is_usable);
        const std::size_t due = (std::min(count, usable) * seen / usable) - given;
        if (due > 0) pick(block, due);
        given += due;
    }
}

}  // namespace keyreel::select
