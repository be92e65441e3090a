#include "job/sections.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/ranges.hpp"
#include "methods/analysis.hpp"
#include "output/summary_json.hpp"

namespace keyreel::job {
namespace {

using output::Json;

/// `object[key]`, or null where an edited summary has no such thing.
const Json& member(const Json& object, std::string_view key) {
    static const Json null;
    return object.contains(key) ? object[key] : null;
}

bool of_same_content(const Json& a, const Json& b) {
    return member(member(a, "source"), "fingerprint") == member(member(b, "source"), "fingerprint");
}

/// Whether `summary` has a section that a method decides.
bool has_method(const Json& summary) {
    return summary.contains("method") &&
           (summary.contains("keyframes") || summary.contains("skim"));
}

}  // namespace

Json wanted_sections(const Job& job) {
    Json common{{"method", to_string(Method::automatic)}};  // Shots know no other.
    if (job.run.from) common["from"] = output::to_json(*job.run.from);
    if (job.run.to) common["to"] = output::to_json(*job.run.to);
    Json scored = common;
    scored["method"] = to_string(methods::method_of(job.sections));
    if (job.sections.model) scored["model"] = job.sections.model->fingerprint();

    Json sections = Json::object();
    if (const auto& keyframes = job.sections.keyframes) {
        Json& options = sections["keyframes"] = scored;
        if (keyframes->count) options["count"] = *keyframes->count;
        if (keyframes->width) options["width"] = *keyframes->width;
        options["format"] = to_string(job.format);
        options["exhaustive"] = keyframes->exhaustive;
    }
    if (job.sections.shots) sections["shots"] = common;
    if (const auto& skim = job.sections.skim) {
        Json& options = sections["skim"] = scored;
        if (const auto* share = std::get_if<Share>(&skim->length)) {
            options["share"] = share->of_whole;
        } else {
            options["length"] = output::to_json(std::get<Time>(skim->length));
        }
        options["copy"] = skim->copy;
        if (skim->audio_track) options["audio_track"] = *skim->audio_track;
    }
    return sections;
}

std::vector<std::string> section_names(const Json& summary) {
    std::set<std::string> names;
    for (const auto& run : member(summary, "runs").items()) names.insert(run.key());
    for (const char* name : {"keyframes", "shots", "skim", "importance"}) {
        if (summary.contains(name)) names.insert(name);
    }
    return {names.begin(), names.end()};
}

bool has_sections(const Json& summary, const Json& wanted) {
    return std::ranges::all_of(wanted.items(), [&](const auto& section) {
        const Json& run = member(member(summary, "runs"), section.key());
        return summary.contains(section.key()) && member(run, "options") == section.value();
    });
}

void record_run(Json& fresh, const std::string& name, const Json& options, const Summary& met) {
    Json run{{"options", options}};
    add_notes(run, output::to_json(met));
    fresh["runs"][name] = std::move(run);
}

Json merge(const Json& earlier, const Json& fresh) {
    if (!of_same_content(earlier, fresh)) return fresh;
    Json runs = member(earlier, "runs").is_object() ? earlier["runs"] : Json::object();
    runs.update(fresh["runs"]);
    Json merged = earlier;
    merged.update(fresh);
    merged["runs"] = runs;
    if (!has_method(fresh) && has_method(earlier)) merged["method"] = earlier["method"];
    return with_notes_of(std::move(merged), runs);
}

void keep_other_sections(Json& incoming, const Json& stored) {
    if (!of_same_content(incoming, stored)) return;
    if (!has_method(incoming) && has_method(stored)) incoming["method"] = stored["method"];
    std::vector<std::string> known = section_names(incoming);
    if (member(incoming, "runs").contains("skim")) known.emplace_back("importance");
    for (const std::string& name : section_names(stored)) {
        if (!stored.contains(name) || std::ranges::count(known, name) > 0) continue;
        incoming[name] = stored[name];
        if (name == "keyframes" && stored.contains("storyboard")) {
            incoming["storyboard"] = stored["storyboard"];
        }
        const Json& run = member(member(stored, "runs"), name);
        if (run.is_null()) continue;
        if (!member(incoming, "runs").is_object()) incoming["runs"] = Json::object();
        incoming["runs"][name] = run;
        add_notes(incoming, run);
    }
}

void add_notes(Json& summary, const Json& other) {
    std::vector<std::pair<double, double>> lost;
    Json warnings = Json::array();
    std::set<std::string> seen;
    for (const Json* notes : {&std::as_const(summary), &other}) {
        for (const Json& range : member(*notes, "lost")) {
            if (member(range, "start").is_number() && member(range, "end").is_number()) {
                lost.emplace_back(range["start"], range["end"]);
            }
        }
        for (const Json& warning : member(*notes, "warnings")) {
            if (warning.is_string() && seen.insert(warning.get<std::string>()).second)
                warnings.push_back(warning);
        }
    }
    // Runs decode different frames, so they can meet different parts of the same damage.
    summary["lost"] = Json::array();
    for (const auto& [start, end] : joined(std::move(lost))) {
        summary["lost"].push_back({{"start", start}, {"end", end}});
    }
    summary["warnings"] = std::move(warnings);
}

Json with_notes_of(Json summary, const Json& wanted) {
    summary["lost"] = Json::array();
    summary["warnings"] = Json::array();
    for (const auto& section : wanted.items()) {
        add_notes(summary, member(member(summary, "runs"), section.key()));
    }
    return summary;
}

}  // namespace keyreel::job
