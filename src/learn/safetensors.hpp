#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// The safetensors container: the size of a JSON header, in eight little-endian bytes; that header,
// which holds texts by name and says where each array lies; and the arrays' bytes, with no gaps.

namespace keyreel::learn::safetensors {

using Metadata = std::map<std::string, std::string>;

/// Where an array lies in its file.
struct Place {
    std::string type;  ///< As the format names it: "F32", "I32", "U8", "BF16" and so on.
    std::vector<std::size_t> shape;
    std::size_t offset = 0;  ///< In bytes, from the file's start.
    std::size_t size = 0;    ///< In bytes. It agrees with the type and the shape.
};

struct Header {
    Metadata metadata;
    std::map<std::string, Place> arrays;
    std::size_t file_size = 0;  ///< That of the whole file: every array lies within it.
};

/// Reads a file's header alone, however large the rest is. Absent for a file of another kind.
/// Throws InputError if it can't be read or the header is damaged.
[[nodiscard]] std::optional<Header> read_header(const std::filesystem::path& file);

/// An array of one dimension, to be stored.
struct Entry {
    std::string name;
    std::string_view type;
    std::string_view bytes;
};

template <class Number>
inline constexpr std::string_view type_name = std::is_same_v<Number, double>  ? "F64"
                                              : std::is_same_v<Number, float> ? "F32"
                                                                              : "I32";

/// `numbers`, a vector or a span, must outlive the entry.
template <class Numbers>
[[nodiscard]] Entry entry(std::string name, const Numbers& numbers) {
    const std::span all(numbers);
    return {std::move(name),
            type_name<typename Numbers::value_type>,
            {reinterpret_cast<const char*>(all.data()), all.size_bytes()}};
}

/// The array at `place` among a whole file's bytes.
template <class Number>
[[nodiscard]] std::vector<Number> numbers_at(std::string_view file, const Place& place) {
    std::vector<Number> numbers(place.size / sizeof(Number));
    file.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(Number),
              place.offset);
    return numbers;
}

/// A whole file, with the arrays in the order given. All texts must be UTF-8.
[[nodiscard]] std::string serialize(const Metadata& metadata, std::span<const Entry> arrays);

}  // namespace keyreel::learn::safetensors
