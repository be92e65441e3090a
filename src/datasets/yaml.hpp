#pragma once

#include <string>

namespace keyreel::datasets {

/// A module's interface, so that only a run that reads YAML loads its library.
struct Yaml {
    static constexpr const char* module_name = "yaml";

    /// The document as JSON, in which every scalar is a string. Throws InputError for the file
    /// `name`.
    std::string (*to_json)(const std::string& text, const std::string& name);
};

}  // namespace keyreel::datasets
