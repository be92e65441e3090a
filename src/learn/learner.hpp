#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/matrix.hpp"
#include "keyreel/recipe.hpp"

// The one interface of all learners. They know rows and targets, and nothing of video.

namespace keyreel::learn {

/// One labelled video.
struct Example {
    Matrix features;             ///< Rows in time order. All values are finite.
    std::vector<float> targets;  ///< For each row: 1 if chosen, 0 if not, between for a grade.
};

/// All that a learner found, as named arrays.
using Array = std::variant<std::vector<float>, std::vector<std::int32_t>>;
using Weights = std::map<std::string, Array>;

struct FitOptions {
    std::uint64_t seed = 0;
    int threads = 1;  ///< At least 1. Changes the result of networks only.
    Device device = Device::cpu;
    /// Told the share done, on the calling thread. What it throws ends the fit. May be empty.
    std::function<void(double)> progress;
};

/// `examples` have the same columns, at least one, and at least one row among them.
[[nodiscard]] Weights fit(Learner learner, std::span<const Example> examples,
                          const FitOptions& options);

class Predictor {
public:
    virtual ~Predictor() = default;

    /// For each row of one video, in time order: the expected target, from 0 to 1.
    [[nodiscard]] virtual std::vector<float> predict(const Matrix& features, int threads) const = 0;
};

/// `weights` may come from a file, so every size and index in them is checked. Throws InputError,
/// with the cause alone, unless they are `learner`'s for that many columns.
[[nodiscard]] std::unique_ptr<Predictor> make_predictor(Learner learner, const Weights& weights,
                                                        std::size_t columns);

}  // namespace keyreel::learn
