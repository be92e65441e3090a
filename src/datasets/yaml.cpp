#include "datasets/yaml.hpp"

#include <yaml-cpp/yaml.h>

#include <fmt/format.h>
#include <set>

#include "keyreel/error.hpp"

namespace keyreel::datasets {
namespace {

/// Writes aliases out, which is where a small file can grow without end.
void emit(const YAML::Node& node, YAML::Emitter& json, int depth) {
    constexpr int most_levels = 64;
    constexpr std::size_t most_bytes = 64 << 20;
    if (depth > most_levels || json.size() > most_bytes) {
        throw YAML::Exception(node.Mark(), "too large or nested too deeply");
    }
    if (node.IsSequence()) {
        json << YAML::Flow << YAML::BeginSeq;
        for (const YAML::Node& item : node) emit(item, json, depth + 1);
        json << YAML::EndSeq;
    } else if (node.IsMap()) {
        json << YAML::Flow << YAML::BeginMap;
        std::set<std::string> keys;
        for (const auto& member : node) {
            if (!keys.insert(member.first.Scalar()).second) {
                throw YAML::Exception(member.first.Mark(),
                                      '"' + member.first.Scalar() + "\" is given twice");
            }
            json << member.first.Scalar();
            emit(member.second, json, depth + 1);
        }
        json << YAML::EndMap;
    } else {
        json << node.Scalar();
    }
}

std::string to_json(const std::string& text, const std::string& name) {
    try {
        YAML::Emitter json;
        json.SetStringFormat(YAML::DoubleQuoted);
        json.SetOutputCharset(YAML::EscapeAsJson);
        emit(YAML::Load(text), json, 0);
        return json.c_str();
    } catch (const YAML::Exception& error) {
        throw InputError(
            fmt::format("{}: line {}: not valid YAML: {}", name, error.mark.line + 1, error.msg));
    }
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const Yaml* keyreel_module() {
    static constexpr Yaml yaml{.to_json = to_json};
    return &yaml;
}

}  // namespace keyreel::datasets
