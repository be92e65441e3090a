#include "output/json.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <set>
#include <utility>

#include "keyreel/error.hpp"
#include "keyreel/output.hpp"
#include "output/text.hpp"

namespace keyreel::output {
namespace {

constexpr std::size_t most_levels = 64;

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
    std::string text = read_text(file, "JSON");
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
