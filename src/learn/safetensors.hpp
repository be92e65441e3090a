#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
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

/// A whole file, with the arrays in the order given. All texts must be UTF-8.
[[nodiscard]] std::string serialize(const Metadata& metadata, std::span<const Entry> arrays);

}  // namespace keyreel::learn::safetensors
