#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// File names are bytes; JSON, fonts and terminals want UTF-8.

namespace keyreel::output {

/// True for valid UTF-8 without NUL.
[[nodiscard]] bool is_utf8(std::string_view bytes);

/// UTF-8 without a byte-order mark, from what editors and spreadsheets save: UTF-8, UTF-16 with its
/// mark, or Windows-1252. Throws InputError for the file `name`.
[[nodiscard]] std::string as_text(std::string bytes, const std::string& name);

/// The same of a whole file. Throws InputError, which names the `kind`, if it is over 512 MB.
[[nodiscard]] std::string read_text(const std::filesystem::path& file, std::string_view kind);

/// Changes ASCII letters only.
[[nodiscard]] std::string lower_case(std::string text);

/// Equal for names that differ only in letter case, or in how accents and spaces are stored.
[[nodiscard]] std::string caseless(const std::string& name);

/// A CSV cell: quoted, and behind an apostrophe where a spreadsheet would run it as a formula.
[[nodiscard]] std::string csv_text(std::string_view bytes);

/// `bytes` with `substitute` for each control character and each byte that is not UTF-8.
[[nodiscard]] std::string plain_text(std::string_view bytes, std::string_view substitute);

/// Percent-encoding as in a URL's path; the result is ASCII.
[[nodiscard]] std::string percent_encode(const std::string& bytes);

/// The reverse. Text that is not well encoded comes back as it is.
[[nodiscard]] std::string percent_decode(const std::string& text);

/// The file's name without folders, or the last part of a URL's path.
[[nodiscard]] std::string file_name(const std::string& input);

}  // namespace keyreel::output
