#include "job/sections.hpp"

#include <algorithm>
#include <set>

#include "output/summary_json.hpp"

namespace keyreel::job {
namespace {

using output::Json;

/// `object[key]`, or null where an edited summary has no such thing.
const Json& member(const Json& object, std::string_view key) {
    static const Json null;
    return object.contains(key) ? object[key] : null;
}

/// Runs decode different frames, so they can meet different parts of the same damage.
Json union_of(std::vector<std::pair<double, double>> ranges) {
    std::ranges::sort(ranges);
    Json joined = Json::array();
    for (auto next = ranges.begin(); next != ranges.end();) {
        auto [start, end] = *next;
        for (++next; next != ranges.end() && next->first <= end; ++next) {
            end = std::max(end, next->second);
        }
        joined.push_back({{"start", start}, {"end", end}});
    }
    return joined;
}

}  // namespace

Json wanted_sections(const Job& job) {
    Json common{{"method", "auto"}};
    if (job.run.from) common["from"] = output::to_json(*job.run.from);
    if (job.run.to) common["to"] = output::to_json(*job.run.to);

    Json sections = Json::object();
    if (job.keyframes) {
        Json& options = sections["keyframes"] = common;
        if (job.keyframes->count) options["count"] = *job.keyframes->count;
        if (job.keyframes->width) options["width"] = *job.keyframes->width;
        options["format"] = to_string(job.format);
        options["exhaustive"] = job.keyframes->exhaustive;
    }
    if (job.shots) sections["shots"] = common;
    return sections;
}

std::vector<std::string> section_names(const Json& summary) {
    std::vector<std::string> names;
    for (const auto& run : member(summary, "runs").items()) names.push_back(run.key());
    return names;
}

bool has_sections(const Json& summary, const Json& wanted) {
    return std::ranges::all_of(wanted.items(), [&](const auto& section) {
        const Json& run = member(member(summary, "runs"), section.key());
        return summary.contains(section.key()) && member(run, "options") == section.value();
    });
}

void record_run(Json& fresh, const std::string& name, const Json& options) {
    Json run{{"options", options}, {"lost", fresh["lost"]}, {"warnings", fresh["warnings"]}};
    fresh["runs"][name] = std::move(run);
}

Json merge(const Json& earlier, const Json& fresh) {
    const auto content = [](const Json& summary) {
        return member(member(summary, "source"), "fingerprint");
    };
    if (content(earlier) != content(fresh)) return fresh;
    Json runs = member(earlier, "runs").is_object() ? earlier["runs"] : Json::object();
    runs.update(fresh["runs"]);
    Json merged = earlier;
    merged.update(fresh);
    merged["runs"] = runs;
    return with_notes_of(std::move(merged), runs);
}

Json with_notes_of(Json summary, const Json& wanted) {
    std::vector<std::pair<double, double>> lost;
    Json warnings = Json::array();
    std::set<std::string> seen;
    for (const auto& section : wanted.items()) {
        const Json& run = member(member(summary, "runs"), section.key());
        for (const Json& range : member(run, "lost")) {
            if (member(range, "start").is_number() && member(range, "end").is_number()) {
                lost.emplace_back(range["start"], range["end"]);
            }
        }
        for (const Json& warning : member(run, "warnings")) {
            if (warning.is_string() && seen.insert(warning.get<std::string>()).second)
                warnings.push_back(warning);
        }
    }
    summary["lost"] = union_of(std::move(lost));
    summary["warnings"] = std::move(warnings);
    return summary;
}

}  // namespace keyreel::job
