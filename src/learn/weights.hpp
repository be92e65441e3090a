#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "learn/learner.hpp"

// Weights may come from a file. These throw InputError, with the cause alone.

namespace keyreel::learn {

/// The array called `name`. It must hold `Number`s (float or std::int32_t), all finite, and
/// `size` of them if that is given.
template <class Number>
[[nodiscard]] const std::vector<Number>& checked_array(const Weights& weights,
                                                       std::string_view name,
                                                       std::optional<std::size_t> size = {});

/// As `checked_array`, for numbers from 0 to 1.
[[nodiscard]] const std::vector<float>& checked_shares(const Weights& weights,
                                                       std::string_view name,
                                                       std::optional<std::size_t> size = {});

/// `fault` continues "the array NAME": "is missing".
[[noreturn]] void refuse_array(std::string_view name, std::string_view fault);

}  // namespace keyreel::learn
