// matio allocates what a header claims before it reads any data, and tests no checksum. So the
// nesting of a version 5 file is walked first.

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>

#include "arrays/formats.hpp"

namespace keyreel::arrays {
namespace {

constexpr std::size_t tag_bytes = 8;  // An element's type and size.
constexpr std::uint32_t int32_type = 5;
constexpr std::uint32_t array_type = 14;
constexpr std::uint32_t compressed_type = 15;
constexpr std::uint32_t sparse_class = 5;

struct Screen {
    const Node& file;
    bool big_endian;
    Allowance allowance;

    void require(bool holds) const {
        if (!holds) file.fail("is truncated or damaged");
    }

    [[nodiscard]] std::uint32_t word(std::string_view bytes, std::size_t at) const {
        require(at + 4 <= bytes.size());
        std::uint32_t value = 0;
        for (std::size_t byte = 0; byte < 4; ++byte) {
            value = (value << 8) |
                    static_cast<unsigned char>(bytes[at + (big_endian ? byte : 3 - byte)]);
        }
        return value;
    }

    [[nodiscard]] std::string inflated(std::string_view packed) const {
        z_stream stream{.next_in = reinterpret_cast<const Bytef*>(packed.data()),
                        .avail_in = static_cast<uInt>(packed.size())};
        int status = inflateInit(&stream);
        const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
        std::string bytes;
        for (std::array<char, 65'536> block; status == Z_OK;) {
            stream.next_out = reinterpret_cast<Bytef*>(block.data());
            stream.avail_out = block.size();
            status = inflate(&stream, Z_NO_FLUSH);
            bytes.append(block.data(), block.size() - stream.avail_out);
            if (bytes.size() > most_mat5_bytes) file.fail("unpacks to over the limit of 512 MB");
        }
        // MATLAB leaves some streams open after their last flush, with no checksum.
        const bool is_flushed = status == Z_BUF_ERROR && packed.ends_with({"\0\0\xFF\xFF", 4});
        require(status == Z_STREAM_END || is_flushed);
        return bytes;
    }

    /// An array starts with two elements: its class among flags, then its sides.
    void check_sides(std::string_view array) {
        if ((word(array, 8) & 0xFF) == sparse_class || word(array, 16) != int32_type) return;
        constexpr std::size_t most_sides = 32;
        std::vector<std::size_t> sides(std::min<std::size_t>(word(array, 20) / 4, most_sides));
        for (std::size_t side = 0; side < sides.size(); ++side)
            sides[side] = word(array, 24 + (4 * side));
        require(sides.size() < most_sides && allowance.take(sides, file) <= array.size());
    }

    void check_elements(std::string_view bytes, int depth) {
        constexpr int most_levels = 64;
        if (depth > most_levels) file.fail("nested deeper than the limit of 64");
        while (bytes.size() >= tag_bytes) {
            const std::uint32_t type = word(bytes, 0);
            const std::size_t size =
                type > 0xFFFF ? 0 : word(bytes, 4);  // A small one fits its tag.
            bytes.remove_prefix(tag_bytes);
            require(size <= bytes.size());
            const std::string_view body = bytes.substr(0, size);
            if (type == compressed_type) {
                require(depth == 0);
                check_elements(inflated(body), depth + 1);
            } else if (type == array_type && size > 0) {
                check_sides(body);
                check_elements(body, depth + 1);
            }
            const std::size_t padded = type == compressed_type ? size : (size + 7) / 8 * 8;
            bytes.remove_prefix(std::min(padded, bytes.size()));
        }
    }
};

}  // namespace

void screen_mat5(std::string_view bytes, const Node& file, Allowance allowance) {
    Screen{file, bytes.substr(0, mat_header_bytes).ends_with("MI"), allowance}.check_elements(
        bytes.substr(mat_header_bytes), 0);
}

}  // namespace keyreel::arrays
