#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "pretrained/buffer.hpp"
#include "pretrained/kernels.hpp"

// Matrices in 16-bit integers. Each row on the left of a product, and each column on its right,
// has a unit of its own, so no result depends on what else is in a matrix.

namespace keyreel::pretrained {

/// The left side of a product.
class IntegerRows {
public:
    /// Makes room for `count` rows of `depth` numbers. Each must be set before it is used.
    void reset(std::size_t count, std::size_t depth);

    void set(std::size_t row, const float* numbers) {
        units_.data()[row] = round_to_integers({numbers, depth_}, whole_.data() + row * stride_);
    }

private:
    friend class IntegerColumns;

    std::size_t depth_ = 0;
    std::size_t stride_ = 0;
    Buffer<std::int16_t> whole_;
    Buffer<float> units_;
};

/// Some rows or columns in a row.
struct Stretch {
    std::size_t first = 0;
    std::size_t count = 0;
};

/// The right side of a product.
class IntegerColumns {
public:
    /// Makes room for `count` columns of `depth` numbers. Each must be set before any is used.
    void reset(std::size_t count, std::size_t depth);

    /// Sets it to `numbers` times `factor`.
    void set(std::size_t column, const float* numbers, float factor = 1);

    /// Multiplies some rows by some of these columns, of which the first is a multiple of 32.
    void multiply(const IntegerRows& left, Stretch rows, Stretch columns,
                  const Destination& to) const;

    [[nodiscard]] std::size_t bytes() const { return count_ * depth_ * sizeof(std::int16_t); }

private:
    [[nodiscard]] std::size_t pairs() const { return (depth_ + 1) / 2; }

    std::size_t count_ = 0;
    std::size_t depth_ = 0;
    Buffer<std::int16_t> panels_;
    std::vector<float> units_;
    std::vector<std::int16_t> column_;
};

}  // namespace keyreel::pretrained
