// An evaluation for people and for programs.

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "keyreel/evaluation.hpp"
#include "keyreel/output.hpp"
#include "output/json.hpp"

namespace keyreel {
namespace {

using output::Json;

Json to_json(const EvaluationRow& row) {
    Json json{{"name", printable(row.name)}, {"protocol", to_string(row.protocol)}};
    for (const Figure& figure : row.figures) {
        json[figure.name] = figure.mean;
        json[figure.name + "_sd"] = figure.deviation;
        json[figure.name + "_se"] = figure.error;
    }
    if (row.pooled) json["pooled_f"] = *row.pooled;
    json["videos"] = row.videos;
    if (row.seconds) json["seconds"] = *row.seconds;
    if (const auto& recipe = row.recipe) {
        json["learner"] = to_string(recipe->learner);
        json["subsampler"] = to_string(recipe->subsampler);
        json["stepwise"] = recipe->stepwise;
        json["augmented"] = row.augmented;
        if (recipe->method == Method::fusion) json["features"] = to_string(recipe->fusion.features);
    }
    if (!row.chosen.empty()) json["chosen"] = row.chosen;
    return json;
}

Json to_json(const DatasetReport& report) {
    const auto texts = [](std::vector<std::string> lines) {
        std::ranges::transform(lines, lines.begin(), printable);
        return lines;
    };
    Json json = Json::object();
    output::put_path(json, "path", report.path);
    json["layout"] = report.layout;
    json["labelled"] = report.labelled;
    json["missing"] = texts(report.missing);
    json["errors"] = texts(report.errors);
    json["warnings"] = texts(report.warnings);
    json["seconds"] = report.seconds;
    return json;
}

std::string heading_for(const EvaluationRow& row, std::size_t width) {
    std::string text = fmt::format("\n{:<{}}", to_string(row.protocol), width + 2);
    for (const Figure& figure : row.figures) text += fmt::format("{:>16}", figure.name);
    return text + fmt::format("{:>8}{}  videos  time, s\n", "s.e.", row.pooled ? "  pooled" : "");
}

std::string lines_of(const EvaluationRow& row, std::size_t width) {
    std::string text = fmt::format("  {:<{}}", printable(row.name), width);
    for (const Figure& figure : row.figures) {
        text += row.videos > 1 ? fmt::format("{:>8.3f} ± {:.3f}", figure.mean, figure.deviation)
                               : fmt::format("{:>8.3f}{:8}", figure.mean, "");
    }
    text +=
        row.videos > 1 ? fmt::format("{:>8.3f}", row.figures.front().error) : std::string(8, ' ');
    if (row.pooled) text += fmt::format("{:>8.3f}", *row.pooled);
    text += fmt::format("{:>8}", row.videos);
    if (row.seconds) text += fmt::format("{:>9.2f}", *row.seconds);
    for (std::size_t fold = 0; fold < row.chosen.size(); ++fold) {
        text += fmt::format("\n    fold {}: {}", fold + 1, row.chosen[fold]);
    }
    return text + '\n';
}

}  // namespace

std::string to_text(const Evaluation& evaluation) {
    std::string text;
    for (const DatasetReport& report : evaluation.datasets) {
        text += fmt::format("{} {}: {}, {} labelled, {} missing, measured in {:.1f} s\n",
                            text.empty() ? "Tested on" : "Augmented with",
                            printable(report.path.native()), report.layout, report.labelled,
                            report.missing.size(), report.seconds);
    }
    text += "Mean ± standard deviation across videos, and the first mean's standard error";
    if (evaluation.folds > 0) text += fmt::format("; learners ran in {} folds", evaluation.folds);
    text += '\n';

    std::size_t width = 0;
    for (const auto& row : evaluation.rows) width = std::max(width, printable(row.name).size());
    std::optional<Protocol> heading;
    for (const EvaluationRow& row : evaluation.rows) {
        if (heading != row.protocol) text += heading_for(row, width);
        heading = row.protocol;
        text += lines_of(row, width);
    }
    return text;
}

std::string to_json(const Evaluation& evaluation) {
    Json json{{"rows", Json::array()}, {"folds", evaluation.folds}, {"datasets", Json::array()}};
    for (const EvaluationRow& row : evaluation.rows) json["rows"].push_back(to_json(row));
    for (const DatasetReport& report : evaluation.datasets) {
        json["datasets"].push_back(to_json(report));
    }
    return json.dump();
}

}  // namespace keyreel
