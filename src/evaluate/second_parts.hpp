#pragma once

#include <span>
#include <string>
#include <vector>

#include "methods/seconds.hpp"

// The fusion method's sets are kept apart, so that each is measured once whatever joins it.

namespace keyreel::evaluate {

/// One of the sets that have a row for each second.
struct SecondPart {
    bool methods::SecondSets::* set = nullptr;
    std::string kind;  ///< Tells it from all that is measured in another way. Fits a file's name.
};

/// In the order of their columns.
[[nodiscard]] std::vector<SecondPart> parts_of(methods::SecondSets sets,
                                               const FusionOptions& options, const RunOptions& run);

[[nodiscard]] methods::SecondSets sets_in(std::span<const SecondPart> parts);

/// The features of each of `parts`, from one decoding of the pictures.
[[nodiscard]] std::vector<Features> measure_parts(media::Video& video,
                                                  std::span<const SecondPart> parts,
                                                  const FusionOptions& options);

}  // namespace keyreel::evaluate
