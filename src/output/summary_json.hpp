#pragma once

#include <string>

#include "keyreel/summary.hpp"
#include "output/json.hpp"

// Summary to and from the JSON that docs/summary.schema.json describes.

namespace keyreel::output {

inline constexpr int schema_version = 1;

/// Seconds, rounded down to a microsecond so that a frame's time never lies after its start.
[[nodiscard]] Json to_json(Time time);

[[nodiscard]] Json to_json(const Summary& summary);

/// Checks the form of each entry, not how entries relate. Throws InputError("NAME: ENTRY ...").
/// A key frame without a number gets -1.
[[nodiscard]] Summary summary_from_json(const Json& document, const std::string& name);

}  // namespace keyreel::output
