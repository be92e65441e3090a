#pragma once

#include <cstdint>
#include <string_view>

#include "arrays/arrays.hpp"

// What the module's files share.

namespace keyreel::arrays {

inline constexpr std::size_t most_members = 100'000;
inline constexpr std::size_t mat_header_bytes = 128;
inline constexpr std::size_t most_mat5_bytes = std::size_t{512} << 20;

/// How many more values a file may give. A few bytes can claim an array of any size.
class Allowance {
public:
    explicit Allowance(std::uintmax_t file_bytes);

    /// The number of values in `shape`. Fails for `node` if they are too many.
    std::size_t take(std::span<const std::size_t> shape, const Node& node);

private:
    std::uintmax_t left_;
};

/// UTF-8 from the UTF-16 code units in which MATLAB keeps text.
[[nodiscard]] std::string text_of_codes(const Node& node);

[[nodiscard]] NodePtr open_hdf5(const std::filesystem::path& file, Allowance allowance);
[[nodiscard]] NodePtr open_mat5(const std::filesystem::path& file, std::string_view bytes,
                                Allowance allowance);

/// Fails for `file` unless its `bytes` hold all that they claim, with right checksums.
void screen_mat5(std::string_view bytes, const Node& file, Allowance allowance);

[[nodiscard]] std::string hdf5_image(const Matrix& features, std::span<const double> times,
                                     std::span<const char* const> names);

}  // namespace keyreel::arrays
