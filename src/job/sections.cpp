#include "job/sections.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/ranges.hpp"
#include "job/pictures.hpp"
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

Json event_options(const EventOptions& events) {
    Json options{{"lead_in", output::to_json(events.lead_in)},
                 {"lead_out", output::to_json(events.lead_out)}};
    if (events.exhaustive) options["exhaustive"] = true;
    if (events.least_size) options["least_size"] = *events.least_size;
    for (const auto [x, y, width, height] : events.regions) {
        options["regions"].push_back({{"x", x}, {"y", y}, {"width", width}, {"height", height}});
    }
    return options;
}

/// What decides the scores behind key frames and a skim.
Json scoring_options(const Sections& sections) {
    const Method method = methods::method_of(sections);
    Json options{{"method", to_string(method)}};
    if (sections.model) options["model"] = sections.model->fingerprint();
    if (sections.fusion || (method == Method::fusion && !sections.model)) {
        const auto [features, backbone, object_rate] = sections.fusion.value_or(FusionOptions{});
        options["fusion"] = {{"features", to_string(features)},
                             {"backbone", to_string(backbone)},
                             {"object_rate", object_rate}};
    }
    if (method == Method::multiview) {
        const auto [selector, over] = sections.multiview.value_or(MultiviewOptions{});
        options["multiview"] = {{"selector", to_string(selector)}, {"over", to_string(over)}};
        options["multiview"]["events"] = event_options(sections.events.value_or(EventOptions{}));
    }
    return options;
}

Json skim_options(const SkimOptions& skim, const std::optional<EventOptions>& events) {
    Json options;
    if (skim.keep == Keep::chosen) {
        options["keep"] = "chosen";
    } else if (skim.keep == Keep::events) {
        options["keep"] = "events";
        options.update(event_options(events.value_or(EventOptions{})));
    } else if (const auto* share = std::get_if<Share>(&skim.length)) {
        options["share"] = share->of_whole;
    } else {
        options["length"] = output::to_json(std::get<Time>(skim.length));
    }
    options["copy"] = skim.copy;
    if (skim.audio_track) options["audio_track"] = *skim.audio_track;
    return options;
}

}  // namespace

Json wanted_sections(const Job& job) {
    Json common{{"method", to_string(Method::automatic)}};  // Shots and events know no other.
    if (job.run.from) common["from"] = output::to_json(*job.run.from);
    if (job.run.to) common["to"] = output::to_json(*job.run.to);
    Json scored = common;
    scored.update(scoring_options(job.sections));

    Json sections = Json::object();
    if (const auto& keyframes = job.sections.keyframes) {
        Json& options = sections["keyframes"] = scored;
        if (keyframes->count) options["count"] = *keyframes->count;
        if (keyframes->width) options["width"] = *keyframes->width;
        options["format"] = to_string(job.format);
        options["exhaustive"] = keyframes->exhaustive;
    }
    if (job.sections.shots) sections["shots"] = common;
    if (const auto& events = job.sections.events) {
        Json& options = sections["events"] = common;
        options.update(event_options(*events));
        options["format"] = to_string(job.format);
    }
    if (const auto& skim = job.sections.skim) {
        (sections["skim"] = scored).update(skim_options(*skim, job.sections.events));
    }
    return sections;
}

std::vector<std::string> section_names(const Json& summary) {
    std::set<std::string> names;
    for (const auto& run : member(summary, "runs").items()) names.insert(run.key());
    for (const char* name : {"keyframes", "shots", "events", "skim", "importance"}) {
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
        for (const Gallery& gallery : galleries) {
            if (name != gallery.section || !stored.contains(gallery.pages_key)) continue;
            incoming[gallery.pages_key] = stored[gallery.pages_key];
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
