#include "evaluate/second_parts.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <utility>

#include "methods/fusion.hpp"
#include "neural/pretrained.hpp"

namespace keyreel::evaluate {
namespace {

using methods::SecondSets;

XXH64_hash_t hash_of_text(const std::string& text) { return XXH3_64bits(text.data(), text.size()); }

/// Changes with any file in the folder's OWNER/NAME/, without reading them all.
XXH64_hash_t stamp_of_weights(const std::filesystem::path& folder) {
    namespace fs = std::filesystem;
    XXH64_hash_t stamp = 0;
    std::error_code fault;  // Measuring tells of a folder that can't be used.
    fs::recursive_directory_iterator entry(folder,
                                           fs::directory_options::follow_directory_symlink |
                                               fs::directory_options::skip_permission_denied,
                                           fault);
    for (; entry != fs::recursive_directory_iterator(); entry.increment(fault)) {
        if (entry.depth() < 2) continue;
        entry.disable_recursion_pending();
        stamp += hash_of_text(fmt::format(
            "{} {} {}", fs::absolute(entry->path(), fault).string(), entry->file_size(fault),
            entry->last_write_time(fault).time_since_epoch().count()));
    }
    return stamp;
}

/// Of all that decides a network's values but its name.
std::string network_setting(const RunOptions& run) {
    const char* precision = std::getenv("KEYREEL_PRECISION");
    const std::string setting =
        fmt::format("{} {} {}{}", to_string(run.device), precision != nullptr ? precision : "",
                    run.weights.empty() ? "" : fmt::to_string(stamp_of_weights(run.weights)),
                    neural::cpu_has_bfloat16() ? " with bfloat16" : "");
    return fmt::format("{:016x}", hash_of_text(setting));
}

}  // namespace

std::vector<SecondPart> parts_of(SecondSets sets, const FusionOptions& options,
                                 const RunOptions& run) {
    const std::string networks = methods::needs_networks(sets, options) ? network_setting(run) : "";
    const int rate = options.object_rate;
    std::vector<SecondPart> parts{
        {&SecondSets::cues, "cues"},
        {&SecondSets::audio, "audio"},
        {&SecondSets::visual, rate > 0 ? fmt::format("visual-{}-{}", rate, networks) : "visual"},
        {&SecondSets::deep, fmt::format("deep-{}-{}", to_string(options.backbone), networks)}};
    std::erase_if(parts, [&](const SecondPart& part) { return !(sets.*part.set); });
    return parts;
}

SecondSets sets_in(std::span<const SecondPart> parts) {
    SecondSets sets;
    for (const SecondPart& part : parts) sets.*part.set = true;
    return sets;
}

std::vector<Features> measure_parts(media::Video& video, std::span<const SecondPart> parts,
                                    const FusionOptions& options) {
    // The sound is read by itself, so that its warnings and its damage are no other part's.
    SecondSets sets = sets_in(parts);
    std::optional<Features> heard;
    if (std::exchange(sets.audio, false)) {
        heard = methods::measure_seconds(video, {.audio = true}, options);
    }
    Features seen{FeatureTable({})};
    if (sets.cues || sets.visual || sets.deep)
        seen = methods::measure_seconds(video, sets, options);

    std::vector<Features> each;
    for (const SecondPart& part : parts) {
        const Features& source = heard && part.set == &SecondSets::audio ? *heard : seen;
        FeatureTable table({source.table.times().begin(), source.table.times().end()});
        for (const std::string& name : methods::second_columns(sets_in({&part, 1}), options)) {
            const std::span<const float> values = source.table[name];
            table.add(name, {values.begin(), values.end()});
        }
        each.push_back({std::move(table), {}, source.lost, source.warnings});
    }
    return each;
}

}  // namespace keyreel::evaluate
