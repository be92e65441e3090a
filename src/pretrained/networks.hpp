#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/matrix.hpp"
#include "keyreel/analysis.hpp"
#include "keyreel/image.hpp"

// Pretrained networks: pictures of any size in, numbers out. Each call works on the calling thread
// alone, and several threads may call at once. Constructors fetch the weights by `run.weights` and
// put them on `run.device`; they throw InputError, OptionError, OutputError and Cancelled.

namespace keyreel::pretrained {

/// How many features `backbone` gives for a picture.
[[nodiscard]] std::size_t width_of(Backbone backbone);

class Embedder {
public:
    Embedder(Backbone backbone, const RunOptions& run);
    ~Embedder();

    /// A row for each picture.
    [[nodiscard]] Matrix embed(std::span<const Image> pictures) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// COCO's supercategories.
inline constexpr std::array<std::string_view, 12> object_kinds{
    "person",  "vehicle", "outdoor",   "animal",     "accessory", "sports",
    "kitchen", "food",    "furniture", "electronic", "appliance", "indoor"};

struct Detection {
    std::size_t kind = 0;  ///< Its place in `object_kinds`.
    float confidence = 0;
    float area = 0;  ///< Of its box, as a share of the picture's.
};

class Detector {
public:
    explicit Detector(const RunOptions& run);
    ~Detector();

    /// The objects in each picture that it is confident of. The pictures have one size.
    [[nodiscard]] std::vector<std::vector<Detection>> detect(std::span<const Image> pictures) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace keyreel::pretrained
