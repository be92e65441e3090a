#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/scores.hpp"
#include "datasets/dataset.hpp"
#include "keyreel/protocol.hpp"
#include "keyreel/recipe.hpp"

// Scoring one video against its labels. docs/protocols.md defines the protocols.

namespace keyreel::evaluate {

/// What a method says of one video.
struct Prediction {
    std::span<const double> times;  ///< When each row begins. It holds until the next.
    Scores scores;
    std::vector<double> keyframes;  ///< Their times. Only `cus` needs them.
};

enum class Baseline : std::uint8_t { people, random, keep_all, evenly_spaced, majority };

[[nodiscard]] std::string_view to_string(Baseline baseline);

/// The names of a protocol's figures, such as "tau" and "rho". The first is the main one.
[[nodiscard]] std::span<const std::string_view> figure_names(Protocol protocol);

/// In the order of figure_names(); those of `seconds` go on with counts for pooled_macro_f1().
/// Absent where the protocol says nothing of the case.
using Figures = std::optional<std::vector<double>>;

/// Over all the seconds of some videos together, from their figures by `seconds`.
[[nodiscard]] double pooled_macro_f1(std::span<const std::vector<double>> videos);

/// What the protocols need of a video's pictures, whatever method is scored: its segments and,
/// for key frame labels, every frame's hues. The table depends on the video and on whether `kind`
/// is key frames. Throws InputError and Cancelled.
[[nodiscard]] FeatureTable measure_looks(const Recording& recording, datasets::LabelKind kind,
                                         const RunOptions& run);

/// Whether looks make a difference to scores by `protocol`, or to the targets for `method`.
[[nodiscard]] bool needs_looks(const datasets::LabelledVideo& video, Protocol protocol);
[[nodiscard]] bool needs_looks(const datasets::LabelledVideo& video, Method method);

/// One video's labels, made ready for all protocols. Copies share them, and any thread may use it.
class Judge {
public:
    /// `looks` is from measure_looks(), and absent without the video. `video` must outlive this.
    Judge(const datasets::LabelledVideo& video, bool best_person,
          std::optional<FeatureTable> looks);

    /// Both throw InputError if `cus` can't read a person's picture.
    [[nodiscard]] Figures score(Protocol protocol, const Prediction& prediction) const;
    [[nodiscard]] Figures score(Protocol protocol, Baseline baseline, std::uint64_t seed) const;

    /// What `recipe` is to learn, from 0 to 1, for rows that begin at `times`.
    [[nodiscard]] std::vector<float> targets(const Recipe& recipe,
                                             std::span<const double> times) const;

private:
    class State;
    std::shared_ptr<State> state_;
};

}  // namespace keyreel::evaluate
