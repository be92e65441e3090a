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
constexpr float least_confidence = 0.8F;
constexpr float most_overlap = 0.5F;  ///< Of two objects of a kind: intersection over union.

/// COCO numbers its classes kind by kind: where each of `object_kinds` starts, and the last ends.
constexpr std::array<std::size_t, object_kinds.size() + 1> first_classes{1,  2,  10, 16, 26, 34, 44,
                                                                         52, 62, 72, 78, 84, 91};

float share_of(float logit) { return 1 / (1 + std::exp(-logit)); }

/// What a box covers of one side of the picture, in shares of it.
struct Reach {
    float from = 0;
    float to = 0;

    /// A box may reach beyond the picture. That part is left out.
    static Reach of(float centre_logit, float size_logit) {
        const float centre = share_of(centre_logit);
        const float half = share_of(size_logit) / 2;
        return {std::max(centre - half, 0.0F), std::min(centre + half, 1.0F)};
    }

    [[nodiscard]] float length() const { return to - from; }
    [[nodiscard]] float shared_with(Reach other) const {
        return std::max(0.0F, std::min(to, other.to) - std::max(from, other.from));
    }
};

struct Guess {
    Detection object;
    Reach across;
    Reach down;

    [[nodiscard]] bool repeats(const Guess& other) const {
        const float shared = across.shared_with(other.across) * down.shared_with(other.down);
        return object.kind == other.object.kind &&
               shared > most_overlap * (object.area + other.object.area - shared);
    }
};

/// A kind's confidence is that of all its classes: a car that may be a truck is surely a vehicle.
std::optional<Guess> confident_guess(std::span<const float> logits, std::span<const float> box) {
    const float highest = std::ranges::max(logits);
    const auto odds_of = [&](std::size_t first, std::size_t end) {
        float odds = 0;
        for (std::size_t at = first; at < end; ++at) odds += std::exp(logits[at] - highest);
        return odds;
    };
    const float total = odds_of(0, logits.size());
    for (std::size_t kind = 0; kind < object_kinds.size(); ++kind) {
        const float confidence = odds_of(first_classes[kind], first_classes[kind + 1]) / total;
        if (confidence < least_confidence) continue;
        const Reach across = Reach::of(box[0], box[2]);
        const Reach down = Reach::of(box[1], box[3]);
        return Guess{{kind, confidence, across.length() * down.length()}, across, down};
    }
    return {};
}

/// On pictures this much smaller than it was trained on, DETR often guesses an object twice.
std::vector<Detection> distinct_objects(std::vector<Guess> guesses) {
    std::vector<Detection> objects;
    while (!guesses.empty()) {
        const auto surest = std::ranges::max_element(
            guesses, {}, [](const Guess& guess) { return guess.object.confidence; });
        const Guess kept = *surest;
        guesses.erase(surest);
        std::erase_if(guesses, [&](const Guess& guess) { return guess.repeats(kept); });
        objects.push_back(kept.object);
    }
    return objects;
}

}  // namespace

constexpr Blueprint detector_blueprint{
    {"facebook/detr-resnet-50", "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
     "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81"},
    detr_resnet50,
    0xc3e15754cf4f45ea};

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
    std::vector<std::vector<Detection>> found;
    for (std::size_t first = 0; first < classes.shape.pixels(); first += classes.shape.area()) {
        std::vector<Guess> guesses;
        for (std::size_t at = first; at < first + classes.shape.area(); ++at) {
            const auto guess = confident_guess(pixel_of(classes, at), pixel_of(boxes, at));
            if (guess) guesses.push_back(*guess);
        }
        found.push_back(distinct_objects(std::move(guesses)));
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
