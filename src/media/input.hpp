#pragma once

#include <string>

#include "keyreel/analysis.hpp"

namespace keyreel::media {

/// True for "http://" and "https://" addresses. Everything else names a local file.
[[nodiscard]] bool is_url(const std::string& input);

/// `input` as it may be shown and stored: a URL loses its password.
[[nodiscard]] std::string public_name(const std::string& input);

/// Identifies a local file by its size and samples of its content, in about a millisecond.
/// Equals `Source::fingerprint`. Throws InputError.
[[nodiscard]] std::string fingerprint(const std::string& path);

}  // namespace keyreel::media
