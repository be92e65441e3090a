#include "media/video.hpp"

#include <atomic>
#include <format>
#include <mutex>
#include <numeric>

#include "core/threads.hpp"
#include "media/decoder.hpp"
#include "media/demuxer.hpp"
#include "media/indexer.hpp"
#include "media/input.hpp"

namespace keyreel::media {
namespace {

/// Each worker holds a decoder's pictures, and one thread consumes what all of them find, so
/// more workers than this only take memory.
constexpr int default_most_threads = 16;

ParametersPtr stream_parameters(const Demuxer& demuxer, const Input& input) {
    const AVStream& stream = demuxer.video();
    ParametersPtr parameters(allocated(avcodec_parameters_alloc()));
    require_memory(avcodec_parameters_copy(parameters.get(), stream.codecpar));
    parameters->sample_aspect_ratio = stream.sample_aspect_ratio;
    if (avcodec_find_decoder(parameters->codec_id) == nullptr) {
        const bool known = parameters->codec_id != AV_CODEC_ID_NONE;
        std::array<char, AV_FOURCC_MAX_STRING_SIZE> tag{};
        input.fail(std::format("its video codec ({}) is not supported",
                               known ? avcodec_get_name(parameters->codec_id)
                                     : av_fourcc_make_string(tag.data(), parameters->codec_tag)));
    }
    if (std::max(parameters->width, parameters->height) > max_picture_side) {
        input.fail(std::format("its pictures are {}x{}; the limit is {} pixels a side",
                               parameters->width, parameters->height, max_picture_side));
    }
    return parameters;
}

Source describe(const Demuxer& demuxer, const Input& input, const VideoIndex& index) {
    Source source{.path = input.name(),
                  .duration = index.duration(),
                  .frames = index.frame_count(),
                  .codec = avcodec_get_name(demuxer.video().codecpar->codec_id),
                  .fingerprint = input.fingerprint()};
    const auto* created = av_dict_get(demuxer.format().metadata, "creation_time", nullptr, 0);
    // FFmpeg writes ISO 8601. A clock that was never set gives the start of 1970.
    if (created != nullptr && std::string_view(created->value) >= "1971") {
        source.recorded_at = created->value;
    }
    return source;
}

bool is_still_image(const Demuxer& demuxer, const VideoIndex& index) {
    const std::string_view format = demuxer.format().iformat->name;
    return index.frame_count() == 1 && (format.ends_with("_pipe") || format.starts_with("image2"));
}

FrameRange select_frames(const VideoIndex& index, const RunOptions& run, const Input& input) {
    const FrameRange frames{run.from ? index.first_frame_from(*run.from) : 0,
                            run.to ? index.first_frame_from(*run.to) : index.frame_count()};
    if (frames.empty()) {
        throw OptionError(std::format("{}: no frame lies from {} to {}; the video lasts {}",
                                      input.name(), format_time(run.from.value_or(Time{}), 3),
                                      format_time(run.to.value_or(index.duration()), 3),
                                      format_time(index.duration(), 3)));
    }
    return frames;
}

/// Sorted, with those that touch joined.
std::vector<TimeRange> merged(std::vector<TimeRange> ranges) {
    std::ranges::sort(ranges, {}, &TimeRange::start);
    std::vector<TimeRange> result;
    for (const TimeRange& range : ranges) {
        if (!result.empty() && range.start <= result.back().end) {
            result.back().end = std::max(result.back().end, range.end);
        } else {
            result.push_back(range);
        }
    }
    return result;
}

std::string loss_warning(TimeRange range) {
    if (range.start == range.end) {
        return std::format("the file is truncated: video after {} is lost",
                           format_time(range.start, 3));
    }
    return std::format("video from {} to {} is damaged or lost", format_time(range.start, 3),
                       format_time(range.end, 3));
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
            const bool follows_on =
                previous != nullptr && runs.back().back() + 1 == gop->frames.first;
            if (!follows_on || runs.back().size() >= shortest_shared_run) runs.emplace_back();
        }
        runs.back().push_back(frame);
    }
    return runs;
}

struct Video::State {
    Input input;
    ParametersPtr parameters;
    VideoIndex index;
    Source source;
    FrameRange selection;
    int threads = 1;

    // The pass under way.
    std::vector<std::unique_ptr<Decoder>> decoders;
    std::int64_t packets_in_pass = 0;
    std::int64_t frames_in_pass = 0;
    std::atomic<std::int64_t> frames_done = 0;

    // What the passes have found.
    std::mutex mutex;
    std::int64_t decoded = 0;
    std::vector<TimeRange> lost;
    std::optional<std::int64_t> earliest_frame;  ///< It gives the source's size.

    [[nodiscard]] std::int64_t packets_in(const Run& run) const {
        return 1 + index.frame_packet[run.back()] - index.gop_of(run.front()).packet;
    }
};

Video::Video(const std::string& input, const RunOptions& run) : run_(run) {
    const int threads = thread_count(run.threads);
    // NOLINTNEXTLINE(modernize-make-unique): it can't initialise members in place.
    state_.reset(new State{.input = Input(input, run)});
    State& state = *state_;
    state.threads = run.threads > 0 ? threads : std::min(threads, default_most_threads);

    Demuxer demuxer(state.input);
    state.parameters = stream_parameters(demuxer, state.input);
    state.index = read_index(demuxer, state.input, run);
    if (is_still_image(demuxer, state.index)) state.input.fail("a still picture, not a video");
    state.source = describe(demuxer, state.input, state.index);
    state.selection = select_frames(state.index, run, state.input);

    const TimeRange selected = state.index.time(state.selection);
    for (const TimeRange& range : state.index.lost) {
        if (range.end > selected.start && range.start <= selected.end) state.lost.push_back(range);
    }
}

Video::~Video() = default;

const VideoIndex& Video::index() const { return state_->index; }
FrameRange Video::selection() const { return state_->selection; }
int Video::threads() const { return state_->threads; }

int Video::begin_pass(const Pass& pass) {
    State& state = *state_;
    state.packets_in_pass = state.frames_in_pass = state.frames_done = 0;
    for (const Run& run : pass.runs) {
        state.packets_in_pass += state.packets_in(run);
        state.frames_in_pass += std::ssize(run);
    }
    const auto workers = std::min<std::size_t>(state.threads, pass.runs.size());
    state.decoders.resize(std::max(workers, state.decoders.size()));
    return static_cast<int>(workers);
}

void Video::decode(int worker, const Pass& pass, const Run& run,
                   const std::function<void(const FrameSource&)>& examine) {
    State& state = *state_;
    auto& decoder = state.decoders[worker];
    if (!decoder) decoder = std::make_unique<Decoder>(state.input, *state.parameters, state.index);

    // Whole runs side by side are the cheapest way to use the cores. The codec's own threads
    // serve a run that is more than one core's share of the pass.
    constexpr std::int64_t fewest_packets_for_threads = 8;
    const std::int64_t packets = state.packets_in(run);
    const auto share =
        ((packets * state.threads) + (state.packets_in_pass * 2 / 3)) / state.packets_in_pass;
    decoder->start(run, pass.quality,
                   packets < fewest_packets_for_threads ? 1 : std::max(static_cast<int>(share), 1));

    std::optional<std::pair<std::int64_t, Size>> first;
    examine([&] {
        if (run_.stop.stop_requested()) throw Cancelled();
        auto frame = decoder->next();
        if (frame) {
            ++state.frames_done;
            if (!first) first.emplace(frame->number, display_size(*frame));
        }
        return frame;
    });

    const std::scoped_lock lock(state.mutex);
    state.decoded += decoder->decoded();
    for (const FrameRange range : decoder->damage()) {
        if (range.end > state.selection.first) state.lost.push_back(state.index.time(range));
    }
    if (first && first->first < state.earliest_frame.value_or(state.index.frame_count())) {
        state.earliest_frame = first->first;
        state.source.width = first->second.width;
        state.source.height = first->second.height;
    }
}

void Video::scan_thumbnails(std::string_view stage, std::span<const std::int32_t> frames,
                            const std::function<void(std::int64_t, const Thumbnail&)>& consume) {
    using Item = std::pair<std::int64_t, Thumbnail>;
    scan<Item>(
        {stage, split_into_runs(index(), frames), Quality::draft},
        [](const FrameSource& next_frame, const auto& emit) {
            while (const auto frame = next_frame()) {
                if (!frame->damaged) emit({frame->number, make_thumbnail(*frame)}, sizeof(Item));
            }
        },
        [&](const Item& item) { consume(item.first, item.second); });
}

double Video::share_done() const {
    return static_cast<double>(state_->frames_done) / static_cast<double>(state_->frames_in_pass);
}

Summary Video::summary() const {
    const State& state = *state_;
    if (!state.earliest_frame) {
        state.input.fail(
            std::format("no frame of its {} video can be decoded", state.source.codec));
    }
    Summary summary{
        .source = state.source, .decoded_frames = state.decoded, .lost = merged(state.lost)};
    for (const TimeRange& range : summary.lost) summary.warnings.push_back(loss_warning(range));
    return summary;
}

}  // namespace keyreel::media
