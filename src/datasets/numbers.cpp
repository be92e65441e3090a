#include "datasets/numbers.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "keyreel/error.hpp"
#include "keyreel/time.hpp"

namespace keyreel::datasets {
namespace {

constexpr std::string_view marks = ".,";
constexpr std::string_view digits = "0123456789";

std::optional<double> to_number(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || rest != text.data() + text.size() || !std::isfinite(value))
        return std::nullopt;
    return value;
}

/// "1234567" for "1,234,567". Absent unless the text is a whole number in groups of three.
std::optional<std::string> ungrouped(std::string_view text) {
    const std::size_t start = text.starts_with('-') ? 1 : 0;
    std::size_t at = text.find_first_not_of(digits, start);
    if (at == start || at > start + 3 || text[start] == '0') return std::nullopt;
    const char mark = text[at];
    if (std::string_view(".,' ").find(mark) == std::string_view::npos) return std::nullopt;
    std::string whole(text.substr(0, at));
    for (; at < text.size(); at += 4) {
        const std::string_view group = text.substr(at + 1, 3);
        const bool is_group = text[at] == mark && group.size() == 3 &&
                              group.find_first_not_of(digits) == std::string_view::npos;
        if (!is_group) return std::nullopt;
        whole += group;
    }
    return whole;
}

/// With plain spaces and hyphens for those of typography, and without the apostrophe that keeps a
/// cell as text.
std::string as_typed(std::string_view cell) {
    std::string text(cell.substr(cell.starts_with('\'') ? 1 : 0));
    using Swap = std::pair<std::string_view, const char*>;
    for (const auto& [fancy, typed] :
         {Swap{"\u00A0", " "}, {"\u202F", " "}, {"\u2019", "'"}, {"\u2212", "-"}}) {
        for (auto at = text.find(fancy); at != std::string::npos; at = text.find(fancy, at)) {
            text.replace(at, fancy.size(), typed);
        }
    }
    return text;
}

}  // namespace

NumberReader::NumberReader(std::filesystem::path file, char separator)
    : file_(std::move(file)), separator_(separator) {}

void NumberReader::study(std::string_view cell) {
    const std::size_t mark = cell.find_last_of(marks);
    if (mark == std::string_view::npos || ungrouped(as_typed(cell))) return;
    (cell[mark] == '.' ? has_decimal_point_ : has_decimal_comma_) = true;
}

std::string NumberReader::plain(const Row& row, std::size_t column, std::string_view what,
                                double largest) const {
    std::string text = as_typed(row.cells[column]);
    if (text.empty()) fail_at(file_, row.line, fmt::format("the {} is missing", what));
    const std::size_t mark = text.find_last_of(marks);
    const std::optional<std::string> whole = ungrouped(text);
    if (mark == std::string::npos) return whole.value_or(text);
    const std::string before = text.substr(0, mark);
    const bool is_repeated = before.find(text[mark]) != std::string::npos;
    if (is_repeated) return whole.value_or(text);
    std::string decimal = ungrouped(before).value_or(before) + '.' + text.substr(mark + 1);
    if (!whole) return decimal;

    // Where points are decimal, a semicolon is seldom the separator.
    const bool is_decimal = text[mark] == '.'
                                ? !has_decimal_comma_ && (has_decimal_point_ || separator_ != ';')
                                : has_decimal_comma_ && !has_decimal_point_;
    if (is_decimal || to_number(*whole) > largest) return decimal;
    fail_at(file_, row.line,
            fmt::format("the {} '{}' could be a decimal or {}; write {}0 or {}", what, text, *whole,
                        text, *whole));
}

double NumberReader::number(const Row& row, std::size_t column, std::string_view what) const {
    const auto value = to_number(plain(row, column, what, std::numeric_limits<double>::infinity()));
    if (!value) {
        fail_at(file_, row.line,
                fmt::format("the {} '{}' is not a finite number", what, row.cells[column]));
    }
    return *value;
}

double NumberReader::seconds(const Row& row, std::size_t column, std::string_view what,
                             double longest) const {
    std::string text = plain(row, column, what, longest);
    if (const auto value = to_number(text); value && *value >= 0) return *value;
    // "1m 30 s" has spaces, but "1 30" is no time.
    if (text.find_first_of("hmsHMS") != std::string::npos) std::erase(text, ' ');
    try {
        return parse_time(text).seconds();
    } catch (const OptionError&) {
        fail_at(file_, row.line,
                fmt::format("the {} '{}' is not a time; write it like 83.5, 1:23.5 or 0:01:23.5",
                            what, row.cells[column]));
    }
}

}  // namespace keyreel::datasets
