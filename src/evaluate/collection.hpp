#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "datasets/dataset.hpp"
#include "evaluate/feature_cache.hpp"
#include "evaluate/protocols.hpp"
#include "keyreel/training.hpp"

namespace keyreel::evaluate {

/// Each video's features; absent for one that is missing or can't be read.
using Measured = std::vector<std::optional<Features>>;

/// `run` for one of a study's videos: all of it, with no progress of its own.
[[nodiscard]] RunOptions for_one_video(RunOptions run);

/// What `method` measures in a study.
[[nodiscard]] FeatureOptions features_for(const Study& study, Method method);

/// A data set in use: its labels, and what has been measured of its videos. A video that fails is
/// reported once and left out from then on. Everything throws Cancelled.
class Collection {
public:
    /// Makes the labels ready for `protocols`, and for learning by `methods`. `study` must outlive
    /// the collection. Throws InputError.
    Collection(const std::filesystem::path& path, const Study& study,
               std::span<const Protocol> protocols, std::span<const Method> methods);
    Collection(const Collection&) = delete;
    Collection& operator=(const Collection&) = delete;

    [[nodiscard]] const Study& study() const { return study_; }
    [[nodiscard]] const datasets::Dataset& dataset() const { return dataset_; }
    [[nodiscard]] std::size_t size() const { return dataset_.videos.size(); }
    [[nodiscard]] const Judge& judge(std::size_t video) const { return judges_[video]; }
    [[nodiscard]] const DatasetReport& report() const { return report_; }

    /// The same for equal content under any name. Empty for a video that has only labels.
    [[nodiscard]] const std::string& identity(std::size_t video) const { return identity_[video]; }

    [[nodiscard]] bool has_videos() const;
    [[nodiscard]] bool stores_features() const;

    /// `method`, or none where stored features take the default method's place.
    [[nodiscard]] std::optional<Method> source_for(Method method) const;

    /// Without `options`, the stored features. They live as long as the collection. Throws
    /// InputError if no video has any.
    [[nodiscard]] const Measured& features(const std::optional<FeatureOptions>& options);

private:
    /// Gets a video's place and the options to run with; gives nothing to pass it over.
    using Measure = std::function<std::optional<Features>(std::size_t, const RunOptions&)>;

    void identify_videos();
    [[nodiscard]] Measured measure_all(std::string_view stage, const Measure& measure);
    [[nodiscard]] Features cached(std::size_t video, const std::string& kind,
                                  const std::function<Features()>& measure) const;
    [[nodiscard]] Features features_of(std::size_t video, const FeatureOptions& options,
                                       const RunOptions& run) const;
    [[nodiscard]] Measured stored_features() const;
    void warn(const std::string& warning);

    const Study& study_;
    datasets::Dataset dataset_;
    FeatureCache cache_;
    DatasetReport report_;
    std::vector<std::string> identity_;
    std::vector<Judge> judges_;
    std::map<std::string, Measured> measured_;
};

}  // namespace keyreel::evaluate
