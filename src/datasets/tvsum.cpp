// TVSum: people's grades from 1 to 5 for every frame.

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "core/progress.hpp"
#include "datasets/layouts.hpp"
#include "datasets/names.hpp"
#include "datasets/numbers.hpp"
#include "datasets/sheet.hpp"
#include "datasets/stored.hpp"
#include "datasets/videos.hpp"
#include "output/text.hpp"

namespace keyreel::datasets {
namespace {

constexpr std::size_t first_grade_cell = 2;  // After the video and its category.

bool is_grade(float value) { return value >= 1 && value <= 5; }

bool starts_with_digit(std::string_view cell) { return cell.find_first_of("0123456789") == 0; }

/// Whether the row ends in a list of numbers, in one cell or many. A title, a header and a clip's
/// times with decimal commas do not.
bool has_grades(const Row& row) {
    constexpr std::size_t many = 16;
    if (row.cells.size() <= first_grade_cell) return false;
    const std::string& cell = row.cells[first_grade_cell];
    if (!starts_with_digit(cell)) return false;
    if (row.cells.size() > many) return !starts_with_digit(row.cells[1]);
    return std::ranges::count(cell, ',') > 1;
}

/// A tab as published. A spreadsheet may have saved it with another.
std::optional<char> separator_of(std::string_view start) {
    for (const char separator : {'\t', ';', '|', ','}) {
        RowReader reader(start, separator);
        Row row;
        for (int count = 0; count < 10 && reader.next(row); ++count) {
            if (has_grades(row)) return separator;
        }
    }
    return std::nullopt;
}

std::vector<float> grades_of(const Row& row, const fs::path& file) {
    std::vector<float> grades;
    for (std::size_t index = first_grade_cell; index < row.cells.size(); ++index) {
        for (std::string_view rest = row.cells[index]; !rest.empty();) {
            std::string_view text = rest.substr(0, rest.find(','));
            rest.remove_prefix(std::min(text.size() + 1, rest.size()));
            while (text.starts_with(' ')) text.remove_prefix(1);
            float grade = 0;
            const char* end = std::from_chars(text.data(), text.data() + text.size(), grade).ptr;
            if (end != text.data() + text.size() || !is_grade(grade)) {
                fail_at(file, row.line,
                        fmt::format("score {} is '{:.20}', not a grade from 1 to 5",
                                    grades.size() + 1, text));
            }
            grades.push_back(grade);
        }
    }
    if (grades.empty() || row.cells.front().empty()) {
        fail_at(file, row.line, "expected a video, its category and scores, with tabs between");
    }
    return grades;
}

/// The videos' lengths to the second, from an info table beside `file`.
std::map<std::string, double> listed_lengths(const fs::path& file) {
    static constexpr std::array<ColumnName, 2> columns{{{" videoid "}, {" length "}}};
    std::map<std::string, double> lengths;
    for (const fs::path& info : files_in(file.parent_path(), " tsv ")) {
        if (!Sheet::fits(info, columns)) continue;
        std::string text = read_sheet_text(info);
        std::erase(text, '"');  // Those in titles open no quoted cell.
        const Sheet sheet(info, std::move(text), columns);
        const NumberReader numbers(info, sheet.separator());
        sheet.for_each_row([&](const Row& row) {
            const double seconds = numbers.seconds(row, 1, "length", 0);
            if (seconds > 0) lengths[row.cells.front()] = seconds;
        });
    }
    return lengths;
}

/// The table has no clock: its frames share the video's length, or else the listed one.
void set_clocks(Dataset& dataset, const VideoLengths& lengths, const fs::path& file) {
    const std::map<std::string, double> listed = listed_lengths(file);
    for (std::size_t index = 0; index < lengths.size(); ++index) {
        LabelledVideo& video = dataset.videos[index];
        const std::optional<VideoLength>& length = lengths[index];
        const auto frames = static_cast<double>(video.labels.people.columns);
        const auto entry = listed.find(video.name);
        const bool is_listed = entry != listed.end();
        double seconds = is_listed ? entry->second : frames * usual_frame_seconds;
        if (length && !(is_listed && are_far_apart(seconds, length->whole_seconds))) {
            seconds = length->whole_seconds;
        }
        video.labels.frame_seconds = seconds / frames;
        // TVSum's videos have from 24 to 30 frames a second.
        if (length && !is_listed && frames / seconds > 31 && frames > length->frames + 2) {
            dataset.warnings.push_back(
                fmt::format("{}: lasts {:.1f} s, which is short for {} scores", video.file.string(),
                            seconds, frames));
        }
    }
}

}  // namespace

Dataset read_tvsum_mat(const arrays::Node& file, const fs::path& root, const RunOptions& run) {
    const arrays::NodePtr set = file.at("tvsum50");
    const auto names = set->at("video")->items();
    const auto field = [&](const std::string& name) {
        auto values = set->at(name)->items();
        if (values.size() != names.size()) set->fail("'" + name + "' is not given for each video");
        return values;
    };
    const auto seconds = field("length");
    const auto frames = field("nframes");
    const auto grades = field("user_anno");

    Dataset dataset{.layout = "TVSum"};
    Progress progress(run, "reading labels");
    for (std::size_t index = 0; index < names.size(); ++index) {
        progress.update(static_cast<double>(index) / names.size());
        const double count = positive_number(*frames[index]);
        Labels labels{.kind = LabelKind::grades,
                      .frame_seconds = positive_number(*seconds[index]) / count,
                      .people = number_table(*grades[index], count)};
        if (!std::ranges::all_of(labels.people.values, is_grade)) {
            grades[index]->fail("has a value that is not a grade from 1 to 5");
        }
        dataset.videos.push_back({.name = names[index]->text(), .labels = std::move(labels)});
    }
    add_keys(dataset);
    compare_lengths(dataset, find_and_measure_videos(dataset, root, run));
    return dataset;
}

bool is_tvsum_tsv(const fs::path& file) { return separator_of(read_sheet_start(file)).has_value(); }

Dataset read_tvsum_tsv(const fs::path& file, const fs::path& root, const RunOptions& run) {
    const std::string text = read_sheet_text(file);
    RowReader reader(text, separator_of(read_sheet_start(file)).value_or('\t'));
    Dataset dataset{.layout = "TVSum"};
    std::map<std::string, std::size_t> places;
    Progress progress(run, "reading labels");
    for (Row row; reader.next(row);) {
        progress.update(0);
        const std::string& last = row.cells.back();
        const bool is_heading = !starts_with_digit(last) && last.size() < 200;
        if (dataset.videos.empty() && is_heading && !has_grades(row)) continue;
        const std::vector<float> grades = grades_of(row, file);
        const auto [place, is_new] =
            places.emplace(output::caseless(row.cells.front()), places.size());
        if (is_new) {
            dataset.videos.push_back(
                {.name = row.cells.front(),
                 .labels = {.kind = LabelKind::grades, .people = {0, grades.size()}}});
        }
        Matrix& people = dataset.videos[place->second].labels.people;
        if (grades.size() != people.columns) {
            fail_at(file, row.line,
                    fmt::format("{} scores, but the first line of {} has {}", grades.size(),
                                row.cells.front(), people.columns));
        }
        people.values.insert(people.values.end(), grades.begin(), grades.end());
        ++people.rows;
    }
    add_keys(dataset);
    const VideoLengths lengths = find_and_measure_videos(dataset, root, run);
    set_clocks(dataset, lengths, file);
    compare_lengths(dataset, lengths);
    return dataset;
}

}  // namespace keyreel::datasets
