// Scores that another program made: lists by video in JSON or HDF5, or a CSV with times.

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "datasets/dataset.hpp"
#include "datasets/layouts.hpp"
#include "datasets/names.hpp"
#include "datasets/numbers.hpp"
#include "datasets/score_steps.hpp"
#include "datasets/sheet.hpp"
#include "datasets/stored.hpp"
#include "datasets/videos.hpp"
#include "folders/search.hpp"
#include "output/json.hpp"
#include "output/text.hpp"

namespace keyreel::datasets {
namespace {

using output::Json;
using Tables = std::vector<std::optional<FeatureTable>>;

/// Where a video has more than its scores. Never "gtscore", which is the labels' mean.
constexpr std::array score_members{"score", "scores"};

struct NamedList {
    std::string name;
    std::vector<double> scores;
};

constexpr std::array<ColumnName, 3> timed_columns{
    {{" video videoname videoid key "}, {" time times seconds "}, {" score importance "}}};

/// Brings the scores within 0 to 1, unless they are all equal. They keep their ratios if none is
/// negative, for a shift changes which segments the knapsack takes.
FeatureTable as_table(std::vector<double> times, const std::vector<double>& scores) {
    constexpr double largest = std::numeric_limits<float>::max();
    const auto [low, high] = std::ranges::minmax(scores);
    const double half_shift = std::min(low, 0.0) / 2;  // Halves can't overflow.
    const double half_span = low < 0 ? (high / 2) - half_shift : std::max(high, 1.0) / 2;
    std::vector<float> values;
    values.reserve(scores.size());
    for (const double score : scores) {
        values.push_back(low == high ? std::clamp(score, -largest, largest)
                                     : ((score / 2) - half_shift) / half_span);
    }
    FeatureTable table(std::move(times));
    table.add("score", std::move(values));
    return table;
}

/// Without the lists of one item that a batch's or a channel's dimension leaves around it.
const Json& unwrapped(const Json& value) {
    const Json* inner = &value;
    while (inner->is_array() && inner->size() == 1) inner = &inner->front();
    return *inner;
}

std::vector<double> scores_in(const Json& entry, const std::string& place) {
    for (const char* member : score_members) {
        if (entry.contains(member)) return scores_in(entry[member], place);
    }
    const Json& list = unwrapped(entry).is_array() ? unwrapped(entry) : entry;
    if (!list.is_array() || list.empty()) throw InputError(place + ": expected a list of scores");
    std::vector<double> scores;
    for (const Json& item : list) {
        if (!unwrapped(item).is_number()) {
            throw InputError(fmt::format("{}: score {} is {:.20}, not a number", place,
                                         scores.size() + 1, item.dump()));
        }
        scores.push_back(unwrapped(item));
    }
    return scores;
}

Json read_finite_json(const fs::path& file) {
    try {
        return output::read_json(file);
    } catch (const InputError& error) {
        // Python writes these two, though JSON has neither. The parser quotes their first letter.
        const std::string_view message = error.what();
        if (!message.ends_with("N'") && !message.ends_with("I'")) throw;
        const std::size_t line = message.find("line ", file.native().size());
        throw InputError(fmt::format("{}: {}: NaN or Infinity, where every score must be finite",
                                     file.string(),
                                     message.substr(line, message.find(':', line) - line)));
    }
}

std::vector<NamedList> json_lists(const fs::path& file) {
    const Json document = read_finite_json(file);
    if (!document.is_object()) {
        throw InputError(file.string() +
                         R"(: expected scores by video, like {"video_1": [0.2, 0.9]})");
    }
    std::vector<NamedList> lists;
    for (const auto& entry : document.items()) {
        lists.push_back(
            {entry.key(), scores_in(entry.value(), file.string() + ": " + entry.key())});
    }
    return lists;
}

std::vector<NamedList> hdf5_lists(const fs::path& file) {
    const arrays::NodePtr root = open_arrays(file);
    std::vector<NamedList> lists;
    for (const std::string& name : root->names()) {
        arrays::NodePtr node = root->at(name);
        if (!node->names().empty()) {
            node = node->at(score_members[node->find(score_members[1]) ? 1 : 0]);
        }
        lists.push_back({name, number_list(*node)});
    }
    return lists;
}

Tables place_lists(const std::vector<NamedList>& lists, const fs::path& file,
                   const Dataset& dataset) {
    const VideoNames names(dataset);
    std::map<std::size_t, const NamedList*> by_video;
    for (const NamedList& list : lists) {
        const auto video = names.find(list.name, file);
        if (video && !by_video.emplace(*video, &list).second) {
            throw InputError(fmt::format("{}: '{}' and '{}' are the same video", file.string(),
                                         by_video[*video]->name, list.name));
        }
    }
    std::vector<ScoreCount> counts;
    counts.reserve(by_video.size());
    for (const auto& [video, list] : by_video) {
        counts.push_back(
            {&dataset.videos[video], list->scores.size(), file.string() + ": " + list->name});
    }
    std::vector<std::vector<double>> times = times_of_scores(counts);
    Tables tables(dataset.videos.size());
    auto next_times = times.begin();
    for (const auto& [video, list] : by_video)
        tables[video] = as_table(std::move(*next_times++), list->scores);
    return tables;
}

Tables read_timed(const fs::path& file, const Dataset& dataset) {
    enum TimedCell : std::uint8_t { name_cell, time_cell, score_cell };
    const Sheet sheet(file, read_sheet_text(file), timed_columns);
    NumberReader numbers(file, sheet.separator());
    sheet.for_each_row([&](const Row& row) {
        numbers.study(row.cells[time_cell]);
        numbers.study(row.cells[score_cell]);
    });

    const VideoNames names(dataset);
    std::map<std::size_t, std::map<double, double>> by_video;
    sheet.for_each_row([&](const Row& row) {
        const std::string place = fmt::format("{}: line {}", file.string(), row.line);
        const auto video = names.find(row.cells[name_cell], place);
        if (!video) return;
        const Labels& labels = dataset.videos[*video].labels;
        const double length = labels.frame_seconds * labels.people.columns;
        const double time = numbers.seconds(row, time_cell, "time", length);
        if (time > length && are_far_apart(length, time)) {
            fail_at(file, row.line,
                    fmt::format("{} s is beyond the {:.1f} s that the labels of {} cover", time,
                                length, row.cells[name_cell]));
        }
        const double score = numbers.number(row, score_cell, "score");
        if (by_video[*video].emplace(time, score).first->second != score) {
            fail_at(file, row.line, "an earlier line has another score for this video and time");
        }
    });

    Tables tables(dataset.videos.size());
    for (const auto& [video, rows] : by_video) {
        std::vector<double> times;
        std::vector<double> scores;
        for (const auto& [time, score] : rows) {
            times.push_back(time);
            scores.push_back(score);
        }
        tables[video] = as_table(std::move(times), scores);
    }
    return tables;
}

Tables read_any(const fs::path& file, const Dataset& dataset) {
    if (has_extension(file, " json ")) return place_lists(json_lists(file), file, dataset);
    if (has_extension(file, hdf5_extensions)) return place_lists(hdf5_lists(file), file, dataset);
    if (has_extension(file, sheet_extensions)) return read_timed(file, dataset);
    throw InputError(file.string() + ": the name of a score file ends in .json, .h5 or .csv");
}

}  // namespace

bool is_scores_csv(const fs::path& file) { return Sheet::fits(file, timed_columns); }

Tables read_scores(const fs::path& file, const Dataset& dataset) {
    Tables tables = read_any(file, dataset);
    if (std::ranges::none_of(tables, [](const auto& table) { return table.has_value(); })) {
        throw InputError(file.string() + ": has no scores for any of the data set's videos");
    }
    return tables;
}

}  // namespace keyreel::datasets
