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

/// Throws OptionError if the study names a device that none of `learners` would use.
void check_device(const Study& study, std::span<const Learner> learners);

/// The arguments are Collection's. `protocols` concern the first data set only.
[[nodiscard]] Collections open_collections(const Study& study, std::span<const Protocol> protocols,
                                           std::span<const Method> methods);

[[nodiscard]] std::vector<DatasetReport> reports_of(const Collections& collections);

/// The column names of `table`.
[[nodiscard]] std::vector<std::string> column_names(const FeatureTable& table);

/// One labelled video, as features and targets.
struct Lesson {
    std::size_t video = 0;  ///< Its place in its data set.
    bool augments = false;  ///< That data set is not the first.
    std::string identity;
    const FeatureTable* table = nullptr;
    std::vector<float> targets;

    /// `videos` are places in the first data set.
    [[nodiscard]] bool is_among(std::span<const std::size_t> videos) const;
};

/// All that one method can learn from in a study. Every video has features of the same kind.
class Lessons {
public:
    /// Without a method, of the stored features. `collections` must outlive this. Throws
    /// InputError.
    Lessons(Collections& collections, std::optional<Method> method);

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
