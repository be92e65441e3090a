#include "output/text.hpp"

#include <glib.h>

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <memory>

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
