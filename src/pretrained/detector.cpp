#include "pretrained/detector.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>

#include "pretrained/architectures.hpp"
#include "pretrained/pictures.hpp"

namespace keyreel::pretrained {
namespace {

constexpr double detector_side = 320;  ///< The longer one, in pixels.
constexpr float least_confidence = 0.7F;

/// COCO numbers its classes kind by kind: where each of `object_kinds` starts, and the last ends.
constexpr std::array<std::size_t, object_kinds.size() + 1> first_classes{1,  2,  10, 16, 26, 34, 44,
                                                                         52, 62, 72, 78, 84, 91};

float share_of(float logit) { return 1 / (1 + std::exp(-logit)); }

/// The share of a side that a box covers. A box may reach beyond the picture.
float covered(float centre_logit, float size_logit) {
    const float centre = share_of(centre_logit);
    const float reach = share_of(size_logit) / 2;
    return std::min(centre + reach, 1.0F) - std::max(centre - reach, 0.0F);
}

/// A kind's confidence is that of all its classes: a car that may be a truck is surely a vehicle.
std::optional<Detection> detection_of(std::span<const float> logits, std::span<const float> box) {
    const float highest = std::ranges::max(logits);
    const auto odds_of = [&](std::size_t first, std::size_t end) {
        float odds = 0;
        for (std::size_t at = first; at < end; ++at) odds += std::exp(logits[at] - highest);
        return odds;
    };
    const float total = odds_of(0, logits.size());
    for (std::size_t kind = 0; kind < object_kinds.size(); ++kind) {
        const float confidence = odds_of(first_classes[kind], first_classes[kind + 1]) / total;
        if (confidence >= least_confidence) {
            return Detection{kind, confidence, covered(box[0], box[2]) * covered(box[1], box[3])};
        }
    }
    return {};
}

}  // namespace

constexpr Blueprint detector_blueprint{
    {"facebook/detr-resnet-50", "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
     "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81"},
    detr_resnet50};

std::array<neural::Maps, 2> detector_inputs(std::span<const Image> pictures) {
    const Image& first = pictures.front();
    const double scale = std::min(1.0, detector_side / std::max(first.width, first.height));
    const auto scaled = [&](int side) { return std::max(1L, std::lround(side * scale)); };
    neural::Maps input = network_input(pictures, scaled(first.width), scaled(first.height));
    neural::Maps positions = detr_positions(input.shape);
    return {std::move(input), std::move(positions)};
}

std::vector<std::vector<Detection>> detections_in(const neural::Maps& classes,
                                                  const neural::Maps& boxes) {
    const auto pixel_of = [](const neural::Maps& maps, std::size_t index) {
        return std::span(maps.values).subspan(index * maps.shape.channels, maps.shape.channels);
    };
    std::vector<std::vector<Detection>> found(classes.shape.count);
    for (std::size_t guess = 0; guess < classes.shape.pixels(); ++guess) {
        if (const auto object = detection_of(pixel_of(classes, guess), pixel_of(boxes, guess))) {
            found[guess / classes.shape.area()].push_back(*object);
        }
    }
    return found;
}

struct Detector::State {
    Network network;
};

Detector::Detector(const RunOptions& run)
    : state_(std::make_unique<State>(Network(detector_blueprint, run))) {}

Detector::~Detector() = default;

std::vector<std::vector<Detection>> Detector::detect(std::span<const Image> pictures) const {
    std::vector<std::vector<Detection>> found;
    for (const std::span<const Image> batch : in_batches(pictures)) {
        const std::vector<neural::Maps> outputs = state_->network.run(detector_inputs(batch));
        std::ranges::move(detections_in(outputs[0], outputs[1]), std::back_inserter(found));
    }
    return found;
}

}  // namespace keyreel::pretrained
