#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

namespace keyreel::output {

/// Keeps its keys in the order written.
using Json = nlohmann::ordered_json;

/// The text of a JSON file, in UTF-8 and without commas that end a list. Throws InputError if it
/// is over 512 MB, nested deeper than 64, or gives a key twice.
[[nodiscard]] std::string read_json_text(const std::filesystem::path& file);

/// Throws InputError, which for bad syntax names the line.
[[nodiscard]] Json read_json(const std::filesystem::path& file);

/// Stores a path under `key`. One that is not UTF-8 is stored in a readable form, and exactly,
/// percent-encoded, under `key` + "_bytes".
void put_path(Json& object, const std::string& key, const std::string& path);

/// The path that `put_path` stored, unless `key` was edited since.
[[nodiscard]] std::string get_path(const Json& object, const std::string& key);

}  // namespace keyreel::output
