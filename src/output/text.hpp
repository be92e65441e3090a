#pragma once

#include <string>
#include <string_view>

// File names are bytes; JSON, fonts and terminals want UTF-8.

namespace keyreel::output {

/// True for valid UTF-8 without NUL.
[[nodiscard]] bool is_utf8(std::string_view bytes);

/// `bytes` with `substitute` for each control character and each byte that is not UTF-8.
[[nodiscard]] std::string plain_text(std::string_view bytes, std::string_view substitute);

/// Percent-encoding as in a URL's path; the result is ASCII.
[[nodiscard]] std::string percent_encode(const std::string& bytes);

/// The reverse. Text that is not well encoded comes back as it is.
[[nodiscard]] std::string percent_decode(const std::string& text);

/// The file's name without folders, or the last part of a URL's path.
[[nodiscard]] std::string file_name(const std::string& input);

}  // namespace keyreel::output
