#include "media/video.hpp"

#include <fmt/format.h>
#include <atomic>
#include <deque>
#include <mutex>
#include <numeric>

#include "core/ranges.hpp"
#include "core/threads.hpp"
#include "media/decoder.hpp"
#include "media/part.hpp"

namespace keyreel::media {
namespace {

/// Each worker holds a decoder's pictures, and one thread consumes what all of them find, so
/// more workers than this only take memory.
constexpr int default_most_threads = 16;

/// What describes the parts together; `index` is theirs, joined.
Source describe_joined(std::span<const std::unique_ptr<Part>> parts, const VideoIndex& index) {
    Source joined = parts.front()->source;
    joined.duration = index.duration();
    joined.frames = index.frame_count();
    joined.fingerprint.clear();
    for (const auto& part : parts) {
        const Source& own = part->source;
        joined.fingerprint += (joined.fingerprint.empty() ? "" : "+") + own.fingerprint;
        joined.rate.variable |=
            own.rate.variable || own.rate.frame_length != joined.rate.frame_length;
        joined.audio_tracks = std::max(joined.audio_tracks, own.audio_tracks);
        const FrameRange frames{part->first_frame, part->first_frame + own.frames};
        joined.parts.push_back(
            {own.path, own.fingerprint, index.time(frames), frames, own.timecode});
    }
    return joined;
}

std::string loss_warning(TimeRange range) {
    if (range.end.ticks == 0)
        return "the file's start is damaged: times count from the first frame that can be read";
    if (range.start == range.end) {
        return fmt::format("the file is truncated: video after {} is lost",
                           format_time(range.start, 3));
    }
    return fmt::format("video from {} to {} is damaged or lost", format_time(range.start, 3),
                       format_time(range.end, 3));
}

FrameRange select_frames(const VideoIndex& index, const RunOptions& run, const Input& input) {
    const FrameRange frames{run.from ? index.first_frame_from(*run.from) : 0,
                            run.to ? index.first_frame_from(*run.to) : index.frame_count()};
    if (frames.empty()) {
        for (const TimeRange& lost : index.lost) {
            if (run.from >= lost.start && run.from < lost.end) input.fail(loss_warning(lost));
        }
        throw OptionError(fmt::format("{}: no frame lies from {} to {}; the video lasts {}",
                                      input.name(), format_time(run.from.value_or(Time{}), 3),
                                      format_time(run.to.value_or(index.duration()), 3),
                                      format_time(index.duration(), 3)));
    }
    return frames;
}

}  // namespace

std::vector<std::int32_t> every_frame(FrameRange range) {
    std::vector<std::int32_t> frames(range.size());
    std::iota(frames.begin(), frames.end(), range.first);
    return frames;
}

std::vector<Run> split_into_runs(const VideoIndex& index, std::span<const std::int32_t> frames) {
    // Each run restarts the codec, which costs about a frame in an open GOP.
    constexpr std::size_t shortest_shared_run = 16;
    std::vector<Run> runs;
    const Gop* gop = nullptr;
    for (const std::int32_t frame : frames) {
        if (gop == nullptr || frame >= gop->frames.end) {
            const Gop* previous = std::exchange(gop, &index.gop_of(frame));
            const bool follows_on = previous != nullptr && !gop->starts_file &&
                                    runs.back().back() + 1 == gop->frames.first;
            if (!follows_on || runs.back().size() >= shortest_shared_run) runs.emplace_back();
        }
        runs.back().push_back(frame);
    }
    return runs;
}

struct Video::State {
    /// A decoder for the part that a worker read last.
    struct Worker {
        const Part* part = nullptr;
        std::optional<Decoder> decoder;
    };

    std::vector<std::unique_ptr<Part>> parts;
    VideoIndex joined;  ///< Empty for a lone part, whose own index serves.
    Source source;
    FrameRange selection;
    int threads = 1;
    bool tolerates_damage = false;

    // The pass under way.
    std::deque<Worker> workers;
    std::int64_t packets_in_pass = 0;
    std::int64_t frames_in_pass = 0;
    std::atomic<std::int64_t> frames_done = 0;

    // What the passes have found.
    std::mutex mutex;
    std::int64_t decoded = 0;
    std::vector<TimeRange> lost;
    std::optional<std::int64_t> earliest_frame;  ///< It gives the source's size.

    [[nodiscard]] const VideoIndex& index() const {
        return parts.size() == 1 ? parts.front()->index : joined;
    }

    void note_lost(FrameRange frames) {
        if (frames.end > selection.first) lost.push_back(index().time(frames));
    }

    void set_size(Size size) {
        source.width = size.width;
        source.height = size.height;
    }

    [[nodiscard]] std::int64_t packets_in(const Run& run) const {
        return 1 + index().frame_packet[run.back()] - index().gop_of(run.front()).packet;
    }

    /// Whole runs side by side are the cheapest way to use the cores. The codec's own threads
    /// serve a run that is more than one core's share of the pass, and the pass's last runs.
    [[nodiscard]] int codec_threads(const Run& run, std::size_t runs_left) const {
        constexpr std::int64_t fewest_packets = 24;
        constexpr std::int64_t most_for_last_runs = 4;
        const std::int64_t packets = packets_in(run);
        if (packets < std::min(fewest_packets, packets_in_pass / 3) || packets == 1) return 1;
        const std::int64_t share =
            ((packets * threads) + (packets_in_pass * 2 / 3)) / packets_in_pass;
        const std::int64_t idle =
            std::min(threads / static_cast<std::int64_t>(runs_left), most_for_last_runs);
        return static_cast<int>(
            std::clamp<std::int64_t>(std::max(share, idle), 1, default_most_threads));
    }
};

Video::Video(const Recording& recording, const RunOptions& run)
    : run_(run), state_(std::make_unique<State>()) {
    State& state = *state_;
    const int threads = thread_count(run.threads);
    state.threads = run.threads > 0 ? threads : std::min(threads, default_most_threads);

    if (recording.parts.empty()) throw OptionError("a recording needs at least one file");
    for (const std::string& name : recording.parts) {
        Part& part = *state.parts.emplace_back(std::make_unique<Part>(name, run));
        if (recording.parts.size() == 1) break;
        part.first_frame = state.joined.frame_count();
        state.joined.append(part.index);
    }
    const Part& first = *state.parts.front();
    state.source = state.parts.size() == 1 ? first.source : describe_joined(state.parts, index());
    state.selection = select_frames(index(), run, first.input);

    const TimeRange selected = index().time(state.selection);
    for (const TimeRange& range : index().lost) {
        if (std::max(range.end, Time{1, {}}) > selected.start && range.start <= selected.end)
            state.lost.push_back(range);
    }
}

Video::~Video() = default;

const VideoIndex& Video::index() const { return state_->index(); }
const Source& Video::source() const { return state_->source; }

bool Video::is_coded_in(std::string_view codec) const {
    return std::ranges::all_of(state_->parts,
                               [&](const auto& part) { return part->source.codec == codec; });
}

const Part& Video::part_of(std::int64_t frame) const {
    return **(std::ranges::upper_bound(state_->parts, frame, {}, &Part::first_frame) - 1);
}

FrameRange Video::selection() const { return state_->selection; }

std::vector<FrameRange> Video::selection_by_part() const {
    std::vector<FrameRange> shares;
    for (const auto& part : state_->parts) {
        const FrameRange share{
            std::max(selection().first, part->first_frame),
            std::min(selection().end, part->first_frame + part->index.frame_count())};
        if (!share.empty()) shares.push_back(share);
    }
    return shares;
}

int Video::threads() const { return state_->threads; }

int Video::begin_pass(const Pass& pass) {
    State& state = *state_;
    state.packets_in_pass = state.frames_in_pass = state.frames_done = 0;
    for (const Run& run : pass.runs) {
        state.packets_in_pass += state.packets_in(run);
        state.frames_in_pass += std::ssize(run);
    }
    const auto workers = std::min<std::size_t>(state.threads, pass.runs.size());
    while (state.workers.size() < workers) state.workers.emplace_back();
    return static_cast<int>(workers);
}

void Video::decode(int worker, const Pass& pass, std::size_t task,
                   const std::function<void(const FrameSource&)>& examine) {
    State& state = *state_;
    const Run& run = pass.runs[task];
    const Part& part = part_of(run.front());
    auto& [last_part, slot] = state.workers[worker];
    if (std::exchange(last_part, &part) != &part) slot.reset();
    Decoder* decoder = slot ? &*slot : &slot.emplace(part);
    Run in_part = run;
    for (std::int32_t& frame : in_part) frame -= static_cast<std::int32_t>(part.first_frame);

    decoder->start(in_part, pass.quality, state.codec_threads(run, pass.runs.size() - task));

    std::optional<std::pair<std::int64_t, Size>> first;
    examine([&] {
        if (run_.stop.stop_requested()) throw Cancelled();
        auto frame = decoder->next();
        if (frame) {
            frame->number += part.first_frame;
            frame->damaged &= !state.tolerates_damage;
            ++state.frames_done;
            if (!first) first.emplace(frame->number, display_size(*frame));
        }
        return frame;
    });

    const std::scoped_lock lock(state.mutex);
    state.decoded += decoder->decoded();
    for (const auto [first_lost, end] : decoder->damage()) {
        state.note_lost({first_lost + part.first_frame, end + part.first_frame});
    }
    if (first && first->first < state.earliest_frame.value_or(index().frame_count())) {
        state.earliest_frame = first->first;
        state.set_size(first->second);
    }
}

void Video::note_read_as_coded(std::span<const FrameRange> damage) {
    State& state = *state_;
    for (const FrameRange frames : damage) state.note_lost(frames);
    if (state.earliest_frame) return;
    state.set_size(display_size(stated_shape(part_of(state.selection.first))));
}

void Video::tolerate_damage() { state_->tolerates_damage = true; }

/// Room for the few pictures that a worker keeps of a GOP, or it would wait for the one ahead.
std::size_t Video::budget_per_worker() const {
    constexpr std::size_t pictures = 4;
    constexpr std::size_t least = 16 << 20;
    const AVCodecParameters& stream = *part_of(0).parameters;
    return std::max(least, pictures * stream.width * stream.height * 3 / 2);
}

double Video::share_done() const {
    return static_cast<double>(state_->frames_done) / static_cast<double>(state_->frames_in_pass);
}

Summary Video::summary() const {
    const State& state = *state_;
    if (state.source.width == 0) {
        part_of(0).input.fail(
            fmt::format("no frame of its {} video can be decoded", state.source.codec));
    }
    return summary_so_far();
}

Summary Video::summary_so_far() const {
    const State& state = *state_;
    Summary summary{
        .source = state.source, .decoded_frames = state.decoded, .lost = joined(state.lost)};
    for (const TimeRange& range : summary.lost) summary.warnings.push_back(loss_warning(range));
    return summary;
}

}  // namespace keyreel::media
