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

VideoNames::VideoNames(const Dataset& dataset) : dataset_(dataset) {
    const auto add = [&](const std::string& name, std::size_t index) {
        exact_[name].insert(index);
        loose_[loosened(name)].insert(index);
    };
    const std::size_t count = dataset.videos.size();
    for (std::size_t index = 0; index < count; ++index) add(dataset.videos[index].name, index);
    for (const std::string& name : dataset.missing) {
        if (!exact_.contains(name)) add(name, count);
    }
    for (std::size_t index = 0; index < count; ++index) {
        for (const std::string& alias : dataset.videos[index].aliases) {
            if (!loose_.contains(loosened(alias))) add(alias, index);
        }
    }
}

std::optional<std::size_t> VideoNames::find(const std::string& name,
                                            const std::string& place) const {
    const bool is_exact = exact_.contains(name);
    const auto& known = is_exact ? exact_ : loose_;
    const auto found = known.find(is_exact ? name : loosened(name));
    if (found == known.end()) {
        throw InputError(fmt::format("{}: the data set has no video '{}'; its names are like '{}'",
                                     place, name, dataset_.videos.front().name));
    }
    if (found->second.size() > 1) {
        throw InputError(fmt::format("{}: '{}' fits several videos; write it like '{}'", place,
                                     name, dataset_.videos[*found->second.begin()].name));
    }
    const std::size_t index = *found->second.begin();
    if (index == dataset_.videos.size()) return std::nullopt;
    return index;
}

}  // namespace keyreel::datasets
