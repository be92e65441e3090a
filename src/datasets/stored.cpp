#include "datasets/stored.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <limits>

#include "core/module.hpp"

namespace keyreel::datasets {
namespace {

arrays::Array checked(const arrays::Node& node, std::size_t most_sides, std::string_view expected) {
    arrays::Array array = finite_numbers(node);
    std::erase(array.shape, 1);
    if (array.shape.size() > most_sides) {
        node.fail(
            fmt::format("has {} values; {} is expected", fmt::join(array.shape, " x "), expected));
    }
    return array;
}

}  // namespace

arrays::NodePtr open_arrays(const std::filesystem::path& file) {
    return load_module<arrays::Library>().open(file);
}

arrays::Array finite_numbers(const arrays::Node& node) {
    arrays::Array array = node.numbers();
    if (array.values.empty()) node.fail("is empty");
    const auto wrong = std::ranges::find_if_not(array.values, [](double value) {
        return std::abs(value) <= std::numeric_limits<float>::max();
    });
    if (wrong != array.values.end()) {
        node.fail(fmt::format("value {} is {}, not a finite number",
                              wrong - array.values.begin() + 1, *wrong));
    }
    return array;
}

double positive_number(const arrays::Node& node) {
    const double value = checked(node, 0, "one number").values.front();
    if (value < 1e-6) node.fail(fmt::format("is {}; it must be over 0", value));
    return value;
}

std::vector<double> number_list(const arrays::Node& node) {
    return checked(node, 1, "a list").values;
}

Matrix number_table(const arrays::Node& node) {
    const arrays::Array array = checked(node, 2, "a table");
    const std::size_t rows = array.shape.size() == 2 ? array.shape.front() : 1;
    Matrix table(rows, array.values.size() / rows);
    std::ranges::copy(array.values, table.values.begin());
    return table;
}

Matrix number_table(const arrays::Node& node, double columns) {
    Matrix table = number_table(node);
    if (static_cast<double>(table.columns) == columns) return table;
    if (static_cast<double>(table.rows) != columns) {
        node.fail(fmt::format("has {} x {} values, but one side must be {}", table.rows,
                              table.columns, columns));
    }
    Matrix turned(table.columns, table.rows);
    for (std::size_t row = 0; row < table.rows; ++row) {
        for (std::size_t column = 0; column < table.columns; ++column) {
            turned.row(column)[row] = table.row(row)[column];
        }
    }
    return turned;
}

}  // namespace keyreel::datasets
