#include "select/table_rows.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>

#include "keyreel/error.hpp"

namespace keyreel::select {
namespace {

/// The mean of `term(value)`, and 0 if there are no values.
double mean_term(std::span<const float> values, const auto& term) {
    return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus{}, term) /
           static_cast<double>(std::max<std::size_t>(values.size(), 1));
}

}  // namespace

TableRows::TableRows(const FeatureTable& table, bool standardise) {
    if (table.columns().empty()) throw OptionError("a table needs a column to select rows by");
    double widest = 0;
    for (const auto& [name, values] : table.columns()) {
        const double mean = mean_term(values, [](double value) { return value; });
        if (!std::isfinite(mean)) {
            throw OptionError(fmt::format("column {} has a value that is not finite", name));
        }
        const double deviation = std::sqrt(
            mean_term(values, [&](double value) { return (value - mean) * (value - mean); }));
        widest = std::max(widest, deviation);
        columns_.push_back({values.data(), mean, deviation > 0 ? 1 / deviation : 0});
    }
    if (standardise) return;
    // A power of two changes no digit.
    const double factor = widest > 0 ? std::ldexp(1, -std::ilogb(widest)) : 0;
    for (Column& column : columns_) column = {column.values, 0, factor};
}

std::vector<float> TableRows::operator[](std::size_t row) const {
    constexpr double largest = 1e15;  // Only a column that never changes can get beyond it.
    std::vector<float> values(columns_.size());
    std::ranges::transform(columns_, values.begin(), [&](const Column& column) {
        return static_cast<float>(
            std::clamp((column.values[row] - column.origin) * column.factor, -largest, largest));
    });
    return values;
}

}  // namespace keyreel::select
