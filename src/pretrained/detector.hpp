#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "keyreel/image.hpp"
#include "neural/pretrained_graph.hpp"
#include "pretrained/network.hpp"
#include "pretrained/networks.hpp"

// The parts of `Detector`.

namespace keyreel::pretrained {

extern const Blueprint detector_blueprint;

/// For pictures of one size. They keep their shape, and are made smaller if they are large.
[[nodiscard]] std::array<neural::Maps, 2> detector_inputs(std::span<const Image> pictures);

/// For each picture, the objects that the detector's two outputs are confident of.
[[nodiscard]] std::vector<std::vector<Detection>> detections_in(const neural::Maps& classes,
                                                                const neural::Maps& boxes);

}  // namespace keyreel::pretrained
