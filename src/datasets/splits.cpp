// Split files: a list of {"train_keys": [...], "test_keys": [...]}, as JSON or YAML.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <set>

#include "core/module.hpp"
#include "datasets/dataset.hpp"
#include "datasets/names.hpp"
#include "datasets/stored.hpp"
#include "datasets/yaml.hpp"
#include "folders/search.hpp"
#include "output/json.hpp"
#include "output/text.hpp"

namespace keyreel::datasets {
namespace {

namespace fs = std::filesystem;
using output::Json;

Json read_document(const fs::path& file) {
    if (has_extension(file, " json ")) return output::read_json(file);
    return Json::parse(load_module<Yaml>().to_json(output::read_text(file, "YAML"), file), nullptr,
                       false);
}

class SplitReader {
public:
    explicit SplitReader(const Dataset& dataset) : dataset_(dataset), names_(dataset) {}

    /// `place` starts messages.
    Split read(const Json& entry, const std::string& place) {
        Split split{.train = side(entry, "train", place), .test = side(entry, "test", place)};
        for (const std::size_t video : split.test) {
            if (!std::ranges::binary_search(split.train, video)) continue;
            throw InputError(fmt::format("{}: {} is in both train_keys and test_keys", place,
                                         dataset_.videos[video].name));
        }
        return split;
    }

private:
    /// Ascending, each video once.
    std::vector<std::size_t> side(const Json& entry, const std::string& name,
                                  const std::string& place) {
        const std::string key = name + "_keys";
        const Json* list = nullptr;
        for (const auto& member : entry.items()) {
            const std::string heading = output::lower_case(member.key());
            if (heading == key || heading == name) list = &member.value();
        }
        if (list == nullptr || !list->is_array()) {
            throw InputError(fmt::format("{}: has no list '{}'", place, key));
        }
        std::set<std::size_t> videos;
        for (const Json& item : *list) {
            const std::string video = item.is_string() ? item.get<std::string>() : item.dump();
            check_store(fs::path(video).parent_path().filename(), place);
            if (const auto index = names_.find(video, place)) videos.insert(*index);
        }
        if (videos.empty()) {
            throw InputError(fmt::format("{}: '{}' names no video that is there", place, key));
        }
        return {videos.begin(), videos.end()};
    }

    /// Keys may be FILE.h5/video_1. Every set has a video_1, so another set's would pass unseen.
    void check_store(const fs::path& store, const std::string& place) {
        if (!has_extension(store, hdf5_extensions)) return;
        if (store_.empty()) store_ = store;
        if (store != store_) {
            throw InputError(
                fmt::format("{}: names videos of both {} and {}; use the splits of one set, and "
                            "--augment for others",
                            place, store_.string(), store.string()));
        }
        const auto meant = sets_named_in(store);
        const auto own = sets_named_in(dataset_.layout + ' ' + dataset_.store_name);
        if (!meant.empty() && !own.empty() &&
            std::ranges::find_first_of(meant, own) == meant.end()) {
            throw InputError(fmt::format("{}: is for {}, but the data set is {}", place,
                                         store.string(), fmt::join(own, " or ")));
        }
    }

    const Dataset& dataset_;
    VideoNames names_;
    fs::path store_;
};

}  // namespace

std::vector<Split> read_splits(const fs::path& file, const Dataset& dataset) {
    Json document = read_document(file);
    if (document.is_object()) document = Json::array({std::move(document)});
    if (!document.is_array() || document.empty()) {
        throw InputError(file.string() +
                         ": expected a list of splits, each with train_keys and test_keys");
    }
    SplitReader reader(dataset);
    std::vector<Split> splits;
    for (const Json& entry : document) {
        splits.push_back(
            reader.read(entry, fmt::format("{}: split {}", file.string(), splits.size() + 1)));
    }
    return splits;
}

}  // namespace keyreel::datasets
