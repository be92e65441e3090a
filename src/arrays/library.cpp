#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cerrno>
#include <fstream>

#include "arrays/formats.hpp"

namespace keyreel::arrays {
namespace {

NodePtr open(const std::filesystem::path& file) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    if (error) throw InputError(file.string() + ": " + error.message());
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw InputError(file.string() + ": " + std::generic_category().message(errno));

    // MATLAB's header ends with its version and byte order. From version 7.3 on the file is HDF5.
    std::string header(mat_header_bytes, '\0');
    stream.read(header.data(), std::ssize(header));
    using namespace std::string_view_literals;
    const bool is_mat5 = header.ends_with("\0\1IM"sv) || header.ends_with("\1\0MI"sv);
    if (!is_mat5) return open_hdf5(file, Allowance(size));
    if (size > most_mat5_bytes) throw InputError(file.string() + ": over the limit of 512 MB");
    std::string bytes(size, '\0');
    stream.seekg(0).read(bytes.data(), std::ssize(bytes));
    return open_mat5(file, bytes, Allowance(size));
}

}  // namespace

// Deflate packs at most 1,032 bytes into one. The rest is for arrays left at their fill value.
Allowance::Allowance(std::uintmax_t file_bytes) : left_((file_bytes * 1032) + (1 << 22)) {}

std::size_t Allowance::take(std::span<const std::size_t> shape, const Node& node) {
    constexpr std::size_t too_many = most_values + 1;
    std::size_t count = 1;
    for (const std::size_t side : shape) {
        count = std::min(count * std::min(side, too_many), too_many);
    }
    if (count > std::min<std::uintmax_t>(left_, most_values)) {
        node.fail(fmt::format("claims {} values, {}", fmt::join(shape, " x "),
                              count > left_ ? "more than the file can hold"
                                            : fmt::format("over the limit of {}", most_values)));
    }
    left_ -= count;
    return count;
}

std::string text_of_codes(const Node& node) {
    std::u16string codes;
    for (const double code : node.numbers().values) {
        if (code < 0 || code > 0xFFFF) node.fail("is not text");
        if (code > 0) codes.push_back(static_cast<char16_t>(code));
    }
    try {
        return std::filesystem::path(codes).string();
    } catch (const std::filesystem::filesystem_error&) {
        node.fail("is not text");
    }
}

extern "C" [[gnu::visibility("default")]] const Library* keyreel_module() {
    static constexpr Library library{.open = open, .hdf5_image = hdf5_image};
    return &library;
}

}  // namespace keyreel::arrays
