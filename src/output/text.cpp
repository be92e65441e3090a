#include "output/text.hpp"

#include <glib.h>

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <memory>
#include <sstream>

#include "core/files.hpp"
#include "keyreel/error.hpp"
#include "keyreel/output.hpp"
#include "media/input.hpp"

namespace keyreel {
namespace {

using GlibString = std::unique_ptr<char, decltype([](char* text) { g_free(text); })>;

/// Controls, and the overrides and isolates that reorder the text after them.
bool is_control(gunichar letter) {
    return g_unichar_iscntrl(letter) != 0 || (letter >= 0x2028 && letter <= 0x202E) ||
           (letter >= 0x2066 && letter <= 0x2069);
}

/// Copies `bytes`, with `replace(piece)` for each control character and each invalid byte.
std::string replace_unprintable(std::string_view bytes, const auto& replace) {
    std::string text;
    while (!bytes.empty()) {
        const gunichar letter = g_utf8_get_char_validated(&bytes.front(), std::ssize(bytes));
        const bool valid = g_unichar_validate(letter) != 0;
        const auto piece = bytes.substr(0, valid ? g_unichar_to_utf8(letter, nullptr) : 1);
        if (valid && !is_control(letter)) {
            text += piece;
        } else {
            text += replace(piece);
        }
        bytes.remove_prefix(piece.size());
    }
    return text;
}

}  // namespace

std::string printable(std::string_view text) {
    return replace_unprintable(text, [](std::string_view piece) {
        std::string escaped;
        for (const unsigned char byte : piece) escaped += fmt::format("\\x{:02x}", byte);
        return escaped;
    });
}

namespace output {

bool is_utf8(std::string_view bytes) {
    return g_utf8_validate_len(bytes.data(), bytes.size(), nullptr) != 0;
}

std::string as_text(std::string bytes, const std::string& name) {
    if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.erase(0, 3);
    if (is_utf8(bytes)) return bytes;
    const bool wide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
    gsize size = 0;
    const GlibString text(g_convert(bytes.data(), std::ssize(bytes), "UTF-8",
                                    wide ? "UTF-16" : "WINDOWS-1252", nullptr, &size, nullptr));
    if (!text) {
        throw InputError(
            fmt::format("{}: not valid {}; save it as UTF-8", name, wide ? "UTF-16" : "text"));
    }
    return {text.get(), size};
}

std::string read_text(const std::filesystem::path& file, std::string_view kind) {
    constexpr std::size_t most_megabytes = 512;
    constexpr std::size_t most_bytes = most_megabytes << 20;
    std::error_code unknown_size;
    const bool too_large =
        std::filesystem::file_size(file, unknown_size) > most_bytes && !unknown_size;
    std::string bytes = too_large ? "" : read_file(file, most_bytes + 1);
    if (too_large || bytes.size() > most_bytes) {
        throw InputError(
            fmt::format("{}: over the limit of {} MB for {}", file.string(), most_megabytes, kind));
    }
    return as_text(std::move(bytes), file);
}

std::string lower_case(std::string text) {
    for (char& letter : text) letter = g_ascii_tolower(letter);
    return text;
}

std::string caseless(const std::string& name) {
    if (!is_utf8(name)) return lower_case(name);
    const GlibString folded(g_utf8_casefold(name.c_str(), -1));
    return GlibString(g_utf8_normalize(folded.get(), -1, G_NORMALIZE_NFKC)).get();
}

std::string csv_text(std::string_view bytes) {
    std::string text = plain_text(bytes, "\uFFFD");
    if (text.empty()) return text;
    const std::size_t first = text.find_first_not_of(' ');
    if (first != std::string::npos && text.find_first_of("=+-@") == first) text.insert(0, "'");
    return (std::ostringstream() << std::quoted(text, '"', '"')).str();
}

std::string plain_text(std::string_view bytes, std::string_view substitute) {
    return replace_unprintable(bytes, [&](std::string_view) { return substitute; });
}

std::string percent_encode(const std::string& bytes) {
    return GlibString(g_uri_escape_string(bytes.c_str(), "/", FALSE)).get();
}

std::string percent_decode(const std::string& text) {
    const GlibString bytes(g_uri_unescape_string(text.c_str(), nullptr));
    return bytes ? bytes.get() : text;
}

std::string file_name(const std::string& input) {
    if (!media::is_url(input)) return std::filesystem::path(input).filename();
    std::string url = media::public_name(input);
    url.resize(std::min(url.find_first_of("?#"), url.size()));
    url.erase(url.find_last_not_of('/') + 1);
    return std::filesystem::path(percent_decode(url)).filename();
}

}  // namespace output
}  // namespace keyreel
