#include "output/json.hpp"

#include <glib.h>

#include <fmt/format.h>
#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "core/files.hpp"
#include "keyreel/error.hpp"
#include "keyreel/output.hpp"
#include "output/text.hpp"

namespace keyreel::output {
namespace {

constexpr std::size_t most_megabytes = 512;
constexpr std::size_t most_bytes = most_megabytes << 20;
constexpr std::size_t most_levels = 64;

/// Windows editors and shells save "Unicode" as UTF-16, which then starts with its byte order.
std::string as_utf8(std::string bytes, const std::string& name) {
    if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
    gsize size = 0;
    const std::unique_ptr<char, decltype(&g_free)> text(
        g_convert(bytes.data(), std::ssize(bytes), "UTF-8", "UTF-16", nullptr, &size, nullptr),
        g_free);
    if (!text) throw InputError(name + ": not valid UTF-16; save it as UTF-8");
    return {text.get(), size};
}

/// Past the end of `text` if there is none.
std::size_t closing_quote(std::string_view text, std::size_t opening) {
    std::size_t at = opening + 1;
    while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
    return at;
}

/// Does what the parser does not. Refuses deep nesting, since copying and printing a document
/// recurse, and a key given twice, of which one would be lost. Blanks a comma that ends a list.
void screen(std::string& text, const std::string& name) {
    std::vector<std::set<std::string_view>> keys;  // Of each open list and object.
    std::size_t token = 0;                         // Where the one before `at` starts.
    const auto next_token = [&](std::size_t from) {
        return text.find_first_not_of(" \t\r\n", from);
    };
    for (std::size_t at = next_token(0); at < text.size(); at = next_token(at + 1)) {
        const std::size_t before = std::exchange(token, at);
        const char letter = text[at];
        if (letter == '"') {
            at = closing_quote(text, at);
        } else if (letter == '[' || letter == '{') {
            keys.emplace_back();
        } else if (keys.empty()) {
            continue;
        } else if (letter == ']' || letter == '}') {
            keys.pop_back();
            if (text[before] == ',') text[before] = ' ';
        } else if (letter == ':' && text[before] == '"') {
            const auto key =
                std::string_view(text).substr(before, text.rfind('"', at) + 1 - before);
            if (keys.back().insert(key).second) continue;
            const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, at), '\n');
            throw InputError(fmt::format("{}: line {}: {} is given twice", name, line, key));
        }
        if (keys.size() > most_levels) {
            throw InputError(
                fmt::format("{}: nested deeper than the limit of {}", name, most_levels));
        }
    }
}

}  // namespace

std::string read_json_text(const std::filesystem::path& file) {
    std::error_code unknown_size;
    const bool too_large =
        std::filesystem::file_size(file, unknown_size) > most_bytes && !unknown_size;
    std::string text = too_large ? "" : read_file(file, most_bytes + 1);
    if (too_large || text.size() > most_bytes) {
        throw InputError(
            fmt::format("{}: over the limit of {} MB for JSON", file.string(), most_megabytes));
    }
    text = as_utf8(std::move(text), file);
    screen(text, file);
    return text;
}

Json read_json(const std::filesystem::path& file) {
    try {
        return Json::parse(read_json_text(file));
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();  // "[json.exception.KIND] cause"
        throw InputError(fmt::format("{}: not valid JSON: {}", file.string(),
                                     message.substr(message.find(' ') + 1)));
    }
}

void put_path(Json& object, const std::string& key, const std::string& path) {
    object[key] = is_utf8(path) ? path : printable(path);
    object.erase(key + "_bytes");
    if (!is_utf8(path)) object[key + "_bytes"] = percent_encode(path);
}

std::string get_path(const Json& object, const std::string& key) {
    const std::string shown = object.at(key);
    const std::string exact = percent_decode(object.value(key + "_bytes", ""));
    return printable(exact) == shown ? exact : shown;
}

}  // namespace keyreel::output
