#include "pretrained/integer_matrix.hpp"

#include <algorithm>
#include <cstring>

namespace keyreel::pretrained {

void IntegerRows::reset(std::size_t count, std::size_t depth) {
    depth_ = depth;
    stride_ = padded(depth) | padded(1);  // An odd number of cache lines spreads rows over sets.
    whole_.reserve(count * stride_);
    units_.reserve(count);
}

void IntegerColumns::reset(std::size_t count, std::size_t depth) {
    count_ = count;
    depth_ = depth;
    units_.assign(padded(count), 0);
    column_.resize(padded(depth));
    // Columns that only fill the last panel are multiplied too, and must not overflow.
    const std::size_t column_size = 2 * pairs();
    std::int16_t* panels = panels_.reserve(padded(count) * column_size);
    std::fill(panels + (count - count % panel_width()) * column_size,
              panels + padded(count) * column_size, 0);
}

void IntegerColumns::set(std::size_t column, const float* numbers, float factor) {
    units_[column] = factor * round_to_integers({numbers, depth_}, column_.data());
    const std::size_t width = panel_width();
    const std::size_t place = column % width;
    std::int16_t* to = panels_.data() + 2 * ((column - place) * pairs() + place);
    const std::int16_t* from = column_.data();
    for (std::size_t pair = 0, end = pairs(); pair < end; ++pair) {
        std::memcpy(to + 2 * pair * width, from + 2 * pair, 2 * sizeof *to);
    }
}

void IntegerColumns::multiply(const IntegerRows& left, Stretch rows, Stretch columns,
                              const Destination& to) const {
    pretrained::multiply({.rows = rows.count,
                          .pairs = pairs(),
                          .columns = columns.count,
                          .left = left.whole_.data() + rows.first * left.stride_,
                          .left_stride = left.stride_,
                          .row_units = left.units_.data() + rows.first,
                          .right = panels_.data() + columns.first * 2 * pairs(),
                          .column_units = units_.data() + columns.first,
                          .more_panels = columns.first + columns.count < count_},
                         to);
}

}  // namespace keyreel::pretrained
