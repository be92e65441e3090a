#pragma once

#include <cstdint>
#include <string_view>

#include "evaluate/scorer.hpp"

// Predictions that know nothing of the pictures, scored exactly as a method's are.

namespace keyreel::evaluate {

/// The mean over many random predictions. Videos of different `name` get different ones.
[[nodiscard]] Figures score_random(const Scorer& scorer, const Panel& panel, Protocol protocol,
                                   std::uint64_t seed, std::string_view name);

[[nodiscard]] Figures score_keep_all(const Scorer& scorer, const Panel& panel);

[[nodiscard]] Figures score_evenly_spaced(const Scorer& scorer, const Panel& panel);

/// Keeps everything if the labels keep most, and else nothing.
[[nodiscard]] Figures score_majority(const Scorer& scorer);

}  // namespace keyreel::evaluate
