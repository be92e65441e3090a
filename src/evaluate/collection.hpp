#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "datasets/dataset.hpp"
#include "evaluate/feature_cache.hpp"
#include "evaluate/protocols.hpp"
#include "evaluate/second_parts.hpp"
#include "keyreel/training.hpp"

namespace keyreel::evaluate {

/// One video's features, which live as long as its collection.
struct Measured {
    const FeatureTable* table = nullptr;  ///< Null if the video is missing or can't be read.
    bool coded_anew = false;
};

/// `run` for one of a study's videos: all of it, with no progress of its own.
[[nodiscard]] RunOptions for_one_video(RunOptions run);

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

    /// Videos that have the same warning share one line.
    [[nodiscard]] DatasetReport report() const;

    /// The same for equal content under any name. Empty for a video that has only labels.
    [[nodiscard]] const std::string& identity(std::size_t video) const { return identity_[video]; }
    [[nodiscard]] std::set<std::string> identities(std::span<const std::size_t> videos) const;

    [[nodiscard]] bool has_videos() const;
    [[nodiscard]] bool stores_features() const;

    /// For each video. Without `options`, the stored features. Throws InputError if no video has
    /// any.
    [[nodiscard]] std::vector<Measured> features(const std::optional<FeatureOptions>& options);

    /// Measures those of `sets` that a video lacks in one decoding, so that features() of the
    /// fusion method only has to join them. Throws InputError if a network can't be had.
    void measure_seconds(methods::SecondSets sets, const FusionOptions& options);

    /// Gets a video's place and the options to run with. Throws InputError if the video fails.
    using Work = std::function<void(std::size_t, const RunOptions&)>;

    /// Does `work` for each of `videos` that is there, several at a time.
    void for_each(std::vector<std::size_t> videos, std::string_view stage, const Work& work);

    /// For `work` to tell the warnings and the damage that it met in its video.
    void note(std::size_t video, std::span<const std::string> warnings, bool damaged);

    /// Throws InputError, which says why no video served the method of that name.
    [[noreturn]] void refuse(std::string_view method) const;

private:
    /// Features of one kind, for each video.
    using Shelf = std::vector<std::optional<Features>>;

    /// What has been met in a video, and is not in the report yet.
    struct Notes {
        std::vector<std::string> warnings;
        std::string error;
        bool damaged = false;
    };

    [[nodiscard]] std::vector<std::size_t> all_videos() const;
    void identify_videos();
    void report_notes();

    /// From the cache, and to it. Both note what the features tell.
    [[nodiscard]] std::optional<Features> recall(std::size_t video, const std::string& kind);
    [[nodiscard]] Features keep(std::size_t video, const std::string& kind, Features features);

    [[nodiscard]] const Shelf& shelf_of(const FeatureOptions& options);
    [[nodiscard]] Features measure(std::size_t video, const FeatureOptions& options,
                                   const RunOptions& run);
    [[nodiscard]] Shelf fused(const FeatureOptions& options);

    const Study& study_;
    datasets::Dataset dataset_;
    FeatureCache cache_;
    DatasetReport report_;  ///< Without the warnings of the two below.
    std::map<std::string, std::set<std::string>> warned_;  ///< The files that have each warning.
    std::atomic<bool> cache_failed_ = false;
    std::vector<std::string> identity_;
    std::vector<Notes> notes_;
    std::vector<Judge> judges_;
    std::map<std::string, Shelf> shelves_;  ///< By kind.
};

}  // namespace keyreel::evaluate
