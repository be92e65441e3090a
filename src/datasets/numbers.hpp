#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "datasets/sheet.hpp"

namespace keyreel::datasets {

/// Reads the numbers and times of one table, with a point or a comma as the decimal mark. "1,234"
/// could be two numbers, so all cells are studied first, and one that stays ambiguous is refused.
class NumberReader {
public:
    NumberReader(std::filesystem::path file, char separator);

    /// Notes the decimal mark, if the cell shows one beyond doubt.
    void study(std::string_view cell);

    // These throw InputError, which names the line and `what` the cell is.

    /// A finite number.
    [[nodiscard]] double number(const Row& row, std::size_t column, std::string_view what) const;

    /// Seconds, from any form that parse_time() takes. A reading over `longest` is not meant.
    [[nodiscard]] double seconds(const Row& row, std::size_t column, std::string_view what,
                                 double longest) const;

private:
    /// The cell with a decimal point, and without marks between thousands.
    [[nodiscard]] std::string plain(const Row& row, std::size_t column, std::string_view what,
                                    double largest) const;

    std::filesystem::path file_;
    char separator_;
    bool has_decimal_point_ = false;
    bool has_decimal_comma_ = false;
};

}  // namespace keyreel::datasets
