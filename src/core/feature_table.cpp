#include "keyreel/feature_table.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace keyreel {

FeatureTable::FeatureTable(std::vector<double> times) : times_(std::move(times)) {
    if (!std::ranges::is_sorted(times_)) throw std::logic_error("a table's times must ascend");
}

void FeatureTable::add(std::string name, std::vector<float> values) {
    if (values.size() != rows() || std::ranges::count(columns_, name, &Column::name) > 0) {
        throw std::logic_error("column " + name + " does not fit its table");
    }
    columns_.push_back({std::move(name), std::move(values)});
}

std::span<const float> FeatureTable::operator[](std::string_view name) const {
    const auto found = std::ranges::find(columns_, name, &Column::name);
    if (found == columns_.end()) throw std::logic_error("no column " + std::string(name));
    return found->values;
}

}  // namespace keyreel
