#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "datasets/dataset.hpp"

namespace keyreel::datasets {

/// Gives the videos, in their present order, the keys that HDF5 files use: video_1, video_2, ...
void add_keys(Dataset& dataset);

/// The published sets that a file's name or a layout speaks of: "SumMe", "TVSum", "OVP", "VSUMM".
[[nodiscard]] std::set<std::string_view> sets_named_in(const std::string& text);

/// Finds a data set's videos by what split and score files call them.
class VideoNames {
public:
    /// `dataset` must outlive this.
    explicit VideoNames(const Dataset& dataset);

    /// The video's place in the data set. Absent for one that was left out. Throws
    /// InputError, which starts with `place`, if the name is unknown or ambiguous.
    [[nodiscard]] std::optional<std::size_t> find(const std::string& name,
                                                  const std::string& place) const;

    /// The same, but absent also if the name is unknown or ambiguous.
    [[nodiscard]] std::optional<std::size_t> find_sure(const std::string& name) const;

private:
    [[nodiscard]] std::set<std::size_t> places_of(const std::string& name) const;

    const Dataset& dataset_;
    /// Places from the end of `Dataset::videos` on stand for those left out.
    std::map<std::string, std::set<std::size_t>> exact_;
    std::map<std::string, std::set<std::size_t>> loose_;
};

}  // namespace keyreel::datasets
