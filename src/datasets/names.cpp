#include "datasets/names.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "folders/search.hpp"
#include "keyreel/error.hpp"
#include "output/text.hpp"

namespace keyreel::datasets {
namespace {

/// Without folders, a video's extension or letter case, and with underscores for spaces.
std::string loosened(const std::string& name) {
    const std::filesystem::path file = name.substr(name.find_last_of("/\\") + 1);
    std::string loose = output::caseless(has_video_extension(file) ? file.stem() : file);
    std::ranges::replace(loose, ' ', '_');
    return loose;
}

}  // namespace

void add_keys(Dataset& dataset) {
    std::size_t number = 0;
    for (LabelledVideo& video : dataset.videos) {
        video.aliases.push_back(fmt::format("video_{}", ++number));
    }
}

std::set<std::string_view> sets_named_in(const std::string& text) {
    const std::string lower = output::lower_case(text);
    const auto has = [&](std::string_view word) { return lower.find(word) != std::string::npos; };
    std::set<std::string_view> sets;
    if (has("summe") && !has("summer")) sets.insert("SumMe");
    if (has("tvsum")) sets.insert("TVSum");
    if (has("ovp")) sets.insert("OVP");
    if (has("youtube") || (has("vsumm") && !has("tvsumm"))) sets.insert("VSUMM");
    return sets;
}

VideoNames::VideoNames(const Dataset& dataset) : dataset_(dataset) {
    const auto add = [&](const std::string& name, std::size_t index) {
        exact_[name].insert(index);
        loose_[loosened(name)].insert(index);
    };
    const std::size_t count = dataset.videos.size();
    for (std::size_t index = 0; index < count; ++index) add(dataset.videos[index].name, index);
    for (const std::string& name : dataset.left_out) {
        if (!exact_.contains(name)) add(name, count);
    }
    for (std::size_t index = 0; index < count; ++index) {
        for (const std::string& alias : dataset.videos[index].aliases) {
            if (!loose_.contains(loosened(alias))) add(alias, index);
        }
    }
}

std::set<std::size_t> VideoNames::places_of(const std::string& name) const {
    if (exact_.contains(name)) return exact_.at(name);
    const auto found = loose_.find(loosened(name));
    return found == loose_.end() ? std::set<std::size_t>() : found->second;
}

std::optional<std::size_t> VideoNames::find_sure(const std::string& name) const {
    const std::set<std::size_t> places = places_of(name);
    if (places.size() != 1 || places.contains(dataset_.videos.size())) return std::nullopt;
    return *places.begin();
}

std::optional<std::size_t> VideoNames::find(const std::string& name,
                                            const std::string& place) const {
    const std::set<std::size_t> places = places_of(name);
    if (places.empty()) {
        throw InputError(fmt::format("{}: the data set has no video '{}'; its names are like '{}'",
                                     place, name, dataset_.videos.front().name));
    }
    if (places.size() > 1) {
        throw InputError(fmt::format("{}: '{}' fits several videos; write it like '{}'", place,
                                     name, dataset_.videos[*places.begin()].name));
    }
    return find_sure(name);
}

}  // namespace keyreel::datasets
