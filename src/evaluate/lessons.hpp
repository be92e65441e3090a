#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "evaluate/collection.hpp"
#include "learn/model.hpp"

namespace keyreel::evaluate {

/// A study's data set, then those that augment it.
using Collections = std::deque<Collection>;

/// The arguments are Collection's. `protocols` concern the first data set only.
[[nodiscard]] Collections open_collections(const Study& study, std::span<const Protocol> protocols,
                                           std::span<const Method> methods);

[[nodiscard]] std::vector<DatasetReport> reports_of(const Collections& collections);

/// One labelled video, as features and labels.
struct Lesson {
    std::size_t video = 0;  ///< Its place in its data set.
    bool augments = false;  ///< That data set is not the first.
    std::string identity;
    const FeatureTable* table = nullptr;
    const Judge* judge = nullptr;

    /// `videos` are places in the first data set.
    [[nodiscard]] bool is_among(std::span<const std::size_t> videos) const;
};

/// All that one method can learn from in a study. Every video has features of the same kind.
class Lessons {
public:
    /// Without `features`, of the stored ones. `collections` must outlive this. Throws InputError.
    Lessons(Collections& collections, const std::optional<FeatureOptions>& features);

    [[nodiscard]] std::span<const Lesson> all() const { return lessons_; }

    /// Fits on the lessons that `admit` passes. Throws InputError and OptionError.
    [[nodiscard]] learn::Model fit(const Recipe& recipe,
                                   const std::function<bool(const Lesson&)>& admit, int threads,
                                   std::function<void(double)> progress) const;

private:
    const Study& study_;
    learn::Inputs inputs_;
    std::vector<Lesson> lessons_;
};

}  // namespace keyreel::evaluate
