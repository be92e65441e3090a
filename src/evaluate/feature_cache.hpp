#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>

#include "keyreel/features.hpp"

namespace keyreel::evaluate {

/// A hash of every byte of a file. Throws InputError and Cancelled.
[[nodiscard]] std::string content_hash(const std::filesystem::path& file,
                                       const std::stop_token& stop);

/// The same for a table's columns. Its times are left out, since stored ones rest on a guessed
/// rate.
[[nodiscard]] std::string content_hash(const FeatureTable& table);

/// Feature tables on disk, a file for each. Any thread, and any number of runs, may use it.
class FeatureCache {
public:
    /// An empty `folder` means the one in the user's cache.
    explicit FeatureCache(const std::filesystem::path& folder);

    /// What was stored under `key`, unless it is damaged or another build of keyreel, which may
    /// measure differently, stored it. Of its options, only `reencode` is kept.
    [[nodiscard]] std::optional<Features> find(const std::string& key) const;

    /// Keeps the table and the warnings, and not what is lost. Throws OutputError.
    void store(const std::string& key, const Features& features) const;

private:
    std::filesystem::path folder_;
};

}  // namespace keyreel::evaluate
