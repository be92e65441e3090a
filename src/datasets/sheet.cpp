#include "datasets/sheet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include <cctype>

#include "core/files.hpp"
#include "keyreel/error.hpp"
#include "output/text.hpp"

namespace keyreel::datasets {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t start_bytes = 1 << 16;

/// Also takes off no-break spaces, and the byte-order marks of files that were joined.
std::string_view trimmed(std::string_view text) {
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : {" ", "\t", "\r", "\n", "\u00A0", "\u200B", "\uFEFF"}) {
            if (text.starts_with(space)) text.remove_prefix(space.size());
            if (text.ends_with(space)) text.remove_suffix(space.size());
        }
    }
    return text;
}

/// " starts " for "Start (s)".
std::string as_heading(const std::string& cell) {
    std::string heading = output::lower_case(cell);
    std::erase_if(heading,
                  [](unsigned char sign) { return sign < 128 && std::isalnum(sign) == 0; });
    return ' ' + heading + ' ';
}

std::string_view usual_heading(const ColumnName& column) {
    return column.headings.substr(1, column.headings.find(' ', 1) - 1);
}

}  // namespace

bool RowReader::next(Row& row) {
    row.cells.clear();
    while (row.cells.empty() && !rest_.empty()) {
        row.line = line_;
        row.cells.push_back(take_cell());
        while (rest_.starts_with(separator_)) {
            rest_.remove_prefix(1);
            row.cells.push_back(take_cell());
        }
        if (rest_.starts_with('\r')) rest_.remove_prefix(1);
        if (rest_.starts_with('\n')) rest_.remove_prefix(1);
        ++line_;
        row.width = row.cells.size();
        while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    }
    return !row.cells.empty();
}

std::string RowReader::take_cell() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    std::string cell = rest_.starts_with('"') ? take_quoted() : "";
    const auto end = std::ranges::find_if(
        rest_, [&](char sign) { return sign == separator_ || sign == '\r' || sign == '\n'; });
    cell.append(rest_.begin(), end);
    rest_ = {end, rest_.end()};
    return std::string(trimmed(cell));
}

std::string RowReader::take_quoted() {
    std::string cell;
    for (rest_.remove_prefix(1); !rest_.empty(); rest_.remove_prefix(1)) {
        if (rest_.starts_with('"')) {
            rest_.remove_prefix(1);
            if (!rest_.starts_with('"')) return cell;
        }
        if (rest_.starts_with('\n') || (rest_.starts_with('\r') && !rest_.starts_with("\r\n")))
            ++line_;
        cell += rest_.front();
    }
    met_open_quote_ = true;
    return cell;
}

std::string read_sheet_text(const fs::path& file) {
    std::string text = output::read_text(file, "a table");
    if (text.starts_with("PK\3\4") || text.find('\0') != std::string::npos) {
        throw InputError(file.string() + ": not a table of text; save it as CSV in UTF-8");
    }
    return text;
}

std::string read_sheet_start(const fs::path& file) {
    try {
        return output::as_text(read_file(file, start_bytes), file);
    } catch (const InputError&) {
        return "";
    }
}

void fail_at(const fs::path& file, std::size_t line, std::string_view cause) {
    throw InputError(fmt::format("{}: line {}: {}", file.string(), line, cause));
}

Sheet::Header Sheet::as_header(const Row& row, char separator,
                               std::span<const ColumnName> columns) {
    Header header{.separator = separator, .row = row};
    for (const ColumnName& column : columns) {
        // An earlier heading in the list wins: "video" over "file".
        std::optional<std::size_t> place;
        std::size_t best = std::string_view::npos;
        bool twice = false;
        for (std::size_t index = 0; index < row.cells.size(); ++index) {
            const std::size_t rank = column.headings.find(as_heading(row.cells[index]));
            if (rank == std::string_view::npos || rank > best) continue;
            twice = rank == best;
            best = rank;
            place = index;
        }
        header.places.push_back(place);
        if (twice)
            header.fault =
                fmt::format("the header has '{}' twice", row.cells[*header.places.back()]);
        if (place || column.optional) continue;
        ++header.lacking;
        header.fault = fmt::format("the header has no column '{}'", usual_heading(column));
    }
    return header;
}

Sheet::Header Sheet::find_header(std::string_view text, std::span<const ColumnName> columns) {
    constexpr std::size_t most_title_rows = 50;
    Header best = as_header({}, ',', columns);
    for (const char separator : {',', ';', '\t', '|'}) {
        RowReader reader(text.substr(0, start_bytes), separator);
        Row row;
        for (std::size_t count = 0; count <= most_title_rows && reader.next(row); ++count) {
            Header header = as_header(row, separator, columns);
            if (header.lacking < best.lacking) best = std::move(header);
            if (best.lacking == 0) return best;
        }
    }
    return best;
}

Sheet::Sheet(fs::path file, std::string text, std::span<const ColumnName> columns)
    : file_(std::move(file)), text_(std::move(text)), header_(find_header(text_, columns)) {
    if (header_.fault.empty()) return;
    std::vector<std::string_view> usual(columns.size());
    std::ranges::transform(columns, usual.begin(), usual_heading);
    const bool has_header = !header_.row.cells.empty();
    fail_at(file_, has_header ? header_.row.line : 1,
            fmt::format("{}; write it like {}", has_header ? header_.fault : "there is no header",
                        fmt::join(usual, ",")));
}

bool Sheet::fits(const fs::path& file, std::span<const ColumnName> columns) {
    return find_header(read_sheet_start(file), columns).lacking == 0;
}

void Sheet::for_each_row(const std::function<void(const Row&)>& use) const {
    RowReader reader(text_, header_.separator);
    Row wanted;
    for (Row row; reader.next(row);) {
        if (reader.met_open_quote()) fail_at(file_, row.line, "a quote is never closed");
        if (row.line <= header_.row.line) continue;
        // A remark fills the first cell only. So does a row with another separator, which is not.
        const std::string& first = row.cells.front();
        const auto separators = std::ranges::count_if(
            first, [](char sign) { return sign == ',' || sign == ';' || sign == '\t'; });
        if (row.cells.size() == 1 && (separators < 2 || first.starts_with('#'))) continue;
        if (row.cells.size() == 1 || row.cells.size() > header_.row.width) {
            fail_at(file_, row.line,
                    fmt::format("the header has {} cells, and this line has {}; use one separator, "
                                "and quote a cell that holds it",
                                header_.row.width, row.cells.size()));
        }
        if (std::ranges::equal(row.cells, header_.row.cells, {}, as_heading, as_heading)) continue;
        wanted.line = row.line;
        wanted.cells.clear();
        for (const std::optional<std::size_t>& place : header_.places) {
            wanted.cells.push_back(place && *place < row.cells.size() ? row.cells[*place] : "");
        }
        use(wanted);
    }
}

}  // namespace keyreel::datasets
