#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Tables of text as people and spreadsheets save them. Faults are InputErrors.

namespace keyreel::datasets {

inline constexpr std::string_view sheet_extensions = " csv tsv txt ";

struct Row {
    std::size_t line = 0;            ///< On which it starts, from 1.
    std::vector<std::string> cells;  ///< Without quotes or outer spaces; the last is not empty.
    std::size_t width = 0;           ///< With the empty cells at its end.
};

/// Splits text into rows as RFC 4180 says, but at any kind of line end. Skips empty rows.
class RowReader {
public:
    /// `text` must outlive this.
    RowReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

    /// False at the end.
    bool next(Row& row);

    /// Whether a quote was opened and never closed, so that a cell took the rest of the text.
    [[nodiscard]] bool met_open_quote() const { return met_open_quote_; }

private:
    std::string take_cell();
    std::string take_quoted();

    std::string_view rest_;
    char separator_;
    std::size_t line_ = 1;
    bool met_open_quote_ = false;
};

[[nodiscard]] std::string read_sheet_text(const std::filesystem::path& file);

/// Its first lines, to recognise it by. Empty if they can't be read as text.
[[nodiscard]] std::string read_sheet_start(const std::filesystem::path& file);

/// Throws InputError("FILE: line N: cause").
[[noreturn]] void fail_at(const std::filesystem::path& file, std::size_t line,
                          std::string_view cause);

struct ColumnName {
    /// Its headings in lower case, without spaces or signs, each between spaces. The first is
    /// usual.
    std::string_view headings;
    bool optional = false;
};

/// The rows under a header, with the wanted columns only, in their order.
class Sheet {
public:
    /// The header may have a title above it, and other columns.
    Sheet(std::filesystem::path file, std::string text, std::span<const ColumnName> columns);

    /// Whether the file has such a header. It reads only the start.
    [[nodiscard]] static bool fits(const std::filesystem::path& file,
                                   std::span<const ColumnName> columns);

    /// Each row has one cell for each column. Repeated headers and lone remarks are left out.
    void for_each_row(const std::function<void(const Row&)>& use) const;

    [[nodiscard]] char separator() const { return header_.separator; }

private:
    struct Header {
        char separator = ',';
        Row row;
        std::vector<std::optional<std::size_t>> places;  ///< Of each wanted column.
        std::size_t lacking = 0;                         ///< How many needed ones have none.
        std::string fault;
    };

    /// The row that comes nearest to being the header.
    static Header find_header(std::string_view text, std::span<const ColumnName> columns);
    static Header as_header(const Row& row, char separator, std::span<const ColumnName> columns);

    std::filesystem::path file_;
    std::string text_;
    Header header_;
};

}  // namespace keyreel::datasets
