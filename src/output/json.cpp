#include "output/json.hpp"

#include <format>

#include "core/files.hpp"
#include "keyreel/error.hpp"
#include "keyreel/output.hpp"
#include "output/text.hpp"

namespace keyreel::output {
namespace {

constexpr std::size_t most_megabytes = 512;
constexpr std::size_t most_bytes = most_megabytes << 20;
constexpr int most_levels = 64;

/// Checked before parsing, since copying and printing a document recurse.
bool is_too_deep(std::string_view text) {
    int depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '\\') ++at;
        if (letter == '"') quoted = !quoted;
        if (quoted) continue;
        if (letter == ']' || letter == '}') --depth;
        if ((letter == '[' || letter == '{') && ++depth > most_levels) return true;
    }
    return false;
}

}  // namespace

std::string read_json_text(const std::filesystem::path& file) {
    std::error_code unknown_size;
    const bool too_large =
        std::filesystem::file_size(file, unknown_size) > most_bytes && !unknown_size;
    std::string text = too_large ? "" : read_file(file, most_bytes + 1);
    if (too_large || text.size() > most_bytes) {
        throw InputError(
            std::format("{}: over the limit of {} MB for JSON", file.string(), most_megabytes));
    }
    if (is_too_deep(text)) {
        throw InputError(
            std::format("{}: nested deeper than the limit of {}", file.string(), most_levels));
    }
    return text;
}

Json read_json(const std::filesystem::path& file) {
    try {
        return Json::parse(read_json_text(file));
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();  // "[json.exception.KIND] cause"
        throw InputError(std::format("{}: not valid JSON: {}", file.string(),
                                     message.substr(message.find(' ') + 1)));
    }
}

void put_path(Json& object, const std::string& key, const std::string& path) {
    object[key] = is_utf8(path) ? path : printable(path);
    if (!is_utf8(path)) object[key + "_bytes"] = percent_encode(path);
}

std::string get_path(const Json& object, const std::string& key) {
    const std::string shown = object.at(key);
    const std::string exact = percent_decode(object.value(key + "_bytes", ""));
    return printable(exact) == shown ? exact : shown;
}

}  // namespace keyreel::output
