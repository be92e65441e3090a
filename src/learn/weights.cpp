#include "learn/weights.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "keyreel/error.hpp"

namespace keyreel::learn {

template <class Number>
const std::vector<Number>& checked_array(const Weights& weights, std::string_view name,
                                         std::optional<std::size_t> size) {
    const auto found = weights.find(std::string(name));
    if (found == weights.end()) refuse_array(name, "is missing");
    const auto* array = std::get_if<std::vector<Number>>(&found->second);
    if (array == nullptr) refuse_array(name, "holds the wrong type of number");
    if (size && array->size() != *size) {
        refuse_array(name, fmt::format("holds {} numbers, not {}", array->size(), *size));
    }
    if (!std::ranges::all_of(*array, [](Number number) { return std::isfinite(number); })) {
        refuse_array(name, "holds a number that is not finite");
    }
    return *array;
}

template const std::vector<float>& checked_array(const Weights&, std::string_view,
                                                 std::optional<std::size_t>);
template const std::vector<std::int32_t>& checked_array(const Weights&, std::string_view,
                                                        std::optional<std::size_t>);

const std::vector<float>& checked_shares(const Weights& weights, std::string_view name,
                                         std::optional<std::size_t> size) {
    const std::vector<float>& shares = checked_array<float>(weights, name, size);
    if (std::ranges::any_of(shares, [](float share) { return share < 0 || share > 1; })) {
        refuse_array(name, "holds a number outside 0 to 1");
    }
    return shares;
}

void refuse_array(std::string_view name, std::string_view fault) {
    throw InputError(fmt::format("the array \"{}\" {}", name, fault));
}

}  // namespace keyreel::learn
