#include "learn/safetensors.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/files.hpp"
#include "keyreel/error.hpp"

namespace keyreel::learn::safetensors {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they are held");

using Json = nlohmann::json;
using HeaderSize = std::uint64_t;

constexpr HeaderSize greatest_header = 100'000'000;  // The format's own limit.
constexpr std::string_view header_start = "{\"";
constexpr const char* metadata_key = "__metadata__";

void require(bool holds, const std::string& fault) {
    if (!holds) throw InputError(fault);
}

/// In bytes.
std::size_t width_of(std::string_view type) {
    if (type == "BOOL" || type == "U8" || type == "I8") return 1;
    if (type == "U16" || type == "I16" || type == "F16" || type == "BF16") return 2;
    if (type == "U32" || type == "I32" || type == "F32") return 4;
    if (type == "U64" || type == "I64" || type == "F64") return 8;
    throw InputError("an array has an unknown type");
}

std::vector<std::size_t> counts_in(const Json& list) {
    std::vector<std::size_t> counts;
    for (const Json& count : list.get_ref<const Json::array_t&>()) {
        require(count.is_number_unsigned(), "an array's size is not a count");
        counts.push_back(count.get<std::size_t>());
    }
    return counts;
}

Place place_of(const Json& entry, std::size_t data_start) {
    Place place{entry.at("dtype").get<std::string>(), counts_in(entry.at("shape"))};
    const std::vector<std::size_t> range = counts_in(entry.at("data_offsets"));
    place.size = width_of(place.type);
    bool overflows = false;
    for (const std::size_t extent : place.shape) {
        overflows |= __builtin_mul_overflow(place.size, extent, &place.size);
    }
    require(!overflows && range.size() == 2 && range[0] <= range[1] &&
                range[1] <= SIZE_MAX - data_start && range[1] - range[0] == place.size,
            "an array's size does not match its shape");
    place.offset = data_start + range[0];
    return place;
}

/// Throws InputError with the cause alone, and Json::exception.
Header parse_header(std::string_view text) {
    Header header{.file_size = sizeof(HeaderSize) + text.size()};
    const Json document = Json::parse(text);
    std::vector<std::pair<std::size_t, std::size_t>> stretches;
    for (const auto& [name, entry] : document.get_ref<const Json::object_t&>()) {
        if (name == metadata_key) {
            header.metadata = entry.get<Metadata>();
        } else {
            const Place& place = header.arrays[name] = place_of(entry, header.file_size);
            stretches.emplace_back(place.offset, place.size);
        }
    }
    std::ranges::sort(stretches);
    for (const auto& [offset, size] : stretches) {
        require(offset == header.file_size, "its arrays overlap or leave a gap");
        header.file_size += size;
    }
    return header;
}

}  // namespace

std::optional<Header> read_header(const std::filesystem::path& file) {
    HeaderSize size = 0;
    const std::string start = read_file(file, sizeof size + header_start.size());
    if (start.size() < sizeof size || start.substr(sizeof size) != header_start) return {};
    std::memcpy(&size, start.data(), sizeof size);
    if (size > greatest_header) return {};

    const std::string bytes = read_file(file, sizeof size + size);
    const std::string damaged = file.string() + ": damaged: ";
    require(bytes.size() == sizeof size + size, damaged + "its header is cut short");
    try {
        return parse_header(std::string_view(bytes).substr(sizeof size));
    } catch (const InputError& error) {
        throw InputError(damaged + error.what());
    } catch (const Json::exception&) {
        throw InputError(damaged + "its header can't be read");
    }
}

std::string serialize(const Metadata& metadata, std::span<const Entry> arrays) {
    Json document;
    document[metadata_key] = metadata;
    std::size_t end = 0;
    for (const auto& [name, type, bytes] : arrays) {
        Json& entry = document[name];
        entry["dtype"] = type;
        entry["shape"].push_back(bytes.size() / width_of(type));
        entry["data_offsets"].push_back(end);
        entry["data_offsets"].push_back(end += bytes.size());
    }
    std::string header = document.dump();
    header.resize((header.size() + 7) / 8 * 8, ' ');  // Aligns the arrays for those who map them.

    const HeaderSize size = header.size();
    std::string file(reinterpret_cast<const char*>(&size), sizeof size);
    file.reserve(file.size() + header.size() + end);
    file += header;
    for (const Entry& array : arrays) file += array.bytes;
    return file;
}

}  // namespace keyreel::learn::safetensors
