#include "hevc/nal.hpp"

#include <algorithm>
#include <cstring>

namespace keyreel::hevc {
namespace {

constexpr std::size_t header_size = 2;
constexpr std::uint8_t start_code = 1;
constexpr std::uint8_t emulation_prevention = 3;

/// The offset of the first `last` that follows two zeros, or the size.
std::size_t find_after_two_zeros(Bytes bytes, std::uint8_t last) {
    for (std::size_t at = 2; at < bytes.size(); ++at) {
        const void* found = std::memchr(&bytes[at], last, bytes.size() - at);
        if (found == nullptr) break;
        at = static_cast<const std::uint8_t*>(found) - bytes.data();
        if (bytes[at - 1] == 0 && bytes[at - 2] == 0) return at;
    }
    return bytes.size();
}

Bytes without_final_zeros(Bytes bytes) {
    while (!bytes.empty() && bytes.back() == 0) bytes = bytes.first(bytes.size() - 1);
    return bytes;
}

/// Removes up to `count` bytes from the front, and returns them.
Bytes take(Bytes& bytes, std::size_t count) {
    const Bytes front = bytes.first(std::min(count, bytes.size()));
    bytes = bytes.subspan(front.size());
    return front;
}

std::size_t take_number(Bytes& bytes, std::size_t size) {
    std::size_t number = 0;
    for (const std::uint8_t byte : take(bytes, size)) number = number << 8 | byte;
    return number;
}

void take_unit(Bytes& bytes, std::size_t length_size, NalUnits& found) {
    const std::size_t length = take_number(bytes, length_size);
    if (length > bytes.size()) found.broken = true;
    if (length > 0) found.units.push_back(take(bytes, length));
}

NalUnits split_at_start_codes(Bytes bytes) {
    const auto take_up_to_code = [&] {
        const Bytes front = take(bytes, find_after_two_zeros(bytes, start_code));
        take(bytes, 1);
        return without_final_zeros(front);
    };
    NalUnits found{.broken = !take_up_to_code().empty()};
    while (!bytes.empty()) found.units.push_back(take_up_to_code());
    return found;
}

}  // namespace

NalHeader::NalHeader(Bytes unit) {
    BitReader bits(unit);
    require(!bits.flag(), "the forbidden bit is set");
    type = static_cast<NalType>(bits.fixed(6));
    layer = bits.fixed(6);
    temporal_layer = bits.fixed(3) - 1;
}

NalUnits split_access_unit(Bytes bytes, int length_size) {
    if (length_size == 0) return split_at_start_codes(bytes);
    NalUnits found{.length_size = length_size};
    while (!bytes.empty()) take_unit(bytes, length_size, found);
    return found;
}

NalUnits split_extradata(Bytes bytes) {
    constexpr std::size_t before_length_size = 21;
    if (bytes.size() <= before_length_size || (bytes[0] == 0 && bytes[1] == 0)) {
        return split_at_start_codes(bytes);
    }
    take(bytes, before_length_size);
    NalUnits found{.length_size = static_cast<int>(take_number(bytes, 1) & 3) + 1};
    for (std::size_t arrays = take_number(bytes, 1); arrays > 0; --arrays) {
        take(bytes, 1);  // The type, which each unit repeats.
        for (std::size_t units = take_number(bytes, 2); units > 0; --units) {
            take_unit(bytes, 2, found);
        }
    }
    return found;
}

std::vector<std::uint8_t> payload_of(Bytes unit) {
    take(unit, header_size);
    std::vector<std::uint8_t> payload;
    payload.reserve(unit.size());
    while (!unit.empty()) {
        const Bytes run = take(unit, find_after_two_zeros(unit, emulation_prevention));
        payload.insert(payload.end(), run.begin(), run.end());
        take(unit, 1);
    }
    payload.resize(without_final_zeros(payload).size());
    return payload;
}

}  // namespace keyreel::hevc
