#include "event_options.hpp"

#include <fmt/format.h>
#include <functional>
#include <sstream>

#include "keyreel/error.hpp"
#include "option_kinds.hpp"

namespace keyreel::cli {
namespace {

Region parse_region(const std::string& text) {
    Region region;
    std::string commas(3, ' ');
    std::istringstream words(text);
    words >> region.x >> commas[0] >> region.y >> commas[1] >> region.width >> commas[2] >>
        region.height;
    if (!words || !words.eof() || commas != ",,," || region.x < 0 || region.y < 0 ||
        region.width < 1 || region.height < 1) {
        throw CLI::ValidationError(
            "--region",
            fmt::format("'{}' is not X,Y,WIDTH,HEIGHT in pixels, such as 0,100,640,260", text));
    }
    return region;
}

double parse_least_size(const std::string& text) {
    const double share = parse_percentage(text).value_or(0);
    if (share > 0 && share <= 1) return share;
    throw OptionError(fmt::format("'{}' is not a share of the picture, such as 0.5%", text));
}

/// `options()` gives the place for what is read.
std::vector<CLI::Option*> add_event_rules(CLI::App& command,
                                          const std::function<EventOptions&()>& options) {
    const auto read_regions = [options](const std::vector<std::string>& texts) {
        for (const std::string& text : texts) options().regions.push_back(parse_region(text));
    };
    return {
        command
            .add_option_function<std::vector<std::string>>(
                "--region", read_regions, "Only motion here counts, in pixels; may come again")
            ->type_name("X,Y,W,H")
            ->allow_extra_args(false)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll),
        add_read(command, "--least-size", "Of an object, as a share of the picture (default: 0.1%)",
                 [options](const auto& text) { options().least_size = parse_least_size(text); })
            ->type_name("PERCENT"),
        add_read(command, "--lead-in", "Kept before the motion (default: 1s)",
                 [options](const auto& text) { options().lead_in = parse_time(text); })
            ->type_name("TIME"),
        add_read(command, "--lead-out", "Kept after the motion (default: 1s)",
                 [options](const auto& text) { options().lead_out = parse_time(text); })
            ->type_name("TIME")};
}

}  // namespace

void add_event_options(CLI::App& command, EventOptions& options) {
    add_event_rules(command, [&options]() -> EventOptions& { return options; });
}

void add_event_skim_options(CLI::App& command, Sections& sections) {
    const auto options = [&sections]() -> EventOptions& {
        return sections.events ? *sections.events : sections.events.emplace();
    };
    const auto keep_events = [options, &sections] {
        options();
        if (sections.skim) sections.skim->keep = Keep::events;
    };
    CLI::Option* events =
        command.add_flag_callback("--events", keep_events, "The skim keeps exactly the events")
            ->excludes("--length");
    for (CLI::Option* rule : add_event_rules(command, options)) rule->needs(events);
}

}  // namespace keyreel::cli
