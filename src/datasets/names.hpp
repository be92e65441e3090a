#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "datasets/dataset.hpp"

namespace keyreel::datasets {

/// Gives the videos, in their present order, the keys that HDF5 files use: video_1, video_2, ...
void add_keys(Dataset& dataset);

/// Finds a data set's videos by what split and score files call them.
class VideoNames {
public:
    /// `dataset` must outlive this.
    explicit VideoNames(const Dataset& dataset);

    /// The video's place in the data set. Absent for one that was left out as missing. Throws
    /// InputError, which starts with `place`, if the name is unknown or ambiguous.
    [[nodiscard]] std::optional<std::size_t> find(const std::string& name,
                                                  const std::string& place) const;

private:
    const Dataset& dataset_;
    /// Places from the end of `Dataset::videos` on stand for missing videos.
    std::map<std::string, std::set<std::size_t>> exact_;
    std::map<std::string, std::set<std::size_t>> loose_;
};

}  // namespace keyreel::datasets
