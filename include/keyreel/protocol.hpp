#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace keyreel {

/// A way to score a method against people's labels. docs/protocols.md defines them.
enum class Protocol : std::uint8_t { rank, keyshot, union_of_people, seconds, cus };

inline constexpr std::array all_protocols{
    Protocol::rank, Protocol::keyshot, Protocol::union_of_people, Protocol::seconds, Protocol::cus};

/// As on the command line: "rank", "keyshot", "union", "seconds", "cus".
[[nodiscard]] std::string_view to_string(Protocol protocol);

}  // namespace keyreel
