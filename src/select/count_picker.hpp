#pragma once

#include <cstddef>
#include <vector>

#include "select/view.hpp"

namespace keyreel::select {

/// Picks a given number of different pictures that together are most like the whole video, each
/// view counting by its worth. Its memory follows that number, not the video's length.
class CountPicker {
public:
    explicit CountPicker(std::size_t count);

    /// Takes come in time order.
    void add(const Take& take);

    /// The picks in time order. Fewer than asked if there are fewer different pictures. Flawed
    /// views are picked only if there are no others.
    [[nodiscard]] std::vector<Pick> finish();

private:
    void merge_neighbours(std::size_t target);

    std::size_t count_;
    std::size_t capacity_;
    std::vector<View> pool_;  ///< Each stands for all the views that were merged into it.
};

}  // namespace keyreel::select
