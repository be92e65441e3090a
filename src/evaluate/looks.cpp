#include "evaluate/looks.hpp"

#include <fmt/format.h>
#include <cmath>

#include "core/appearance.hpp"
#include "evaluate/protocols.hpp"
#include "keyreel/keyshots.hpp"
#include "media/video.hpp"

namespace keyreel::evaluate {
namespace {

constexpr std::string_view looks_stage = "looking";
constexpr const char* start_column = "starts_segment";
constexpr std::string_view hue_columns = "hue";

/// The field's feature files have two rows a second, and KTS cuts finer if it is given more.
constexpr double sample_seconds = 0.5;

/// Averaging blends hues, so a thumbnail is too small to stand for the whole picture.
constexpr int hue_width = 128;

/// What one frame gives. Only samples have an appearance.
struct Look {
    double time = 0;
    std::optional<Appearance> appearance;
    Hues hues{};
};

/// The first frame in each half second.
std::vector<std::int32_t> sample_frames(const media::Video& video) {
    std::vector<std::int32_t> frames;
    double next = 0;
    for (const std::int32_t frame : media::every_frame(video.selection())) {
        const double step = std::floor(video.index().seconds(frame) / sample_seconds);
        if (step < next) continue;
        frames.push_back(frame);
        next = step + 1;
    }
    return frames;
}

/// What a pass over the video has gathered, in order.
struct Album {
    std::vector<double> times;
    std::vector<Hues> hues;
    std::vector<double> sample_times;
    std::vector<std::array<float, Appearance::axes>> samples;

    void add(const Look& look) {
        times.push_back(look.time);
        hues.push_back(look.hues);
        if (!look.appearance) return;
        sample_times.push_back(look.time);
        samples.push_back(look.appearance->coordinates());
    }
};

std::string column_name(std::string_view kind, std::size_t number) {
    return fmt::format("{}_{}", kind, number);
}

template <std::size_t count>
void add_columns(FeatureTable& table, std::string_view kind,
                 const std::vector<std::array<float, count>>& rows) {
    for (std::size_t column = 0; column < count; ++column) {
        std::vector<float> values(rows.size());
        std::ranges::transform(rows, values.begin(), [&](const auto& row) { return row[column]; });
        table.add(column_name(kind, column), std::move(values));
    }
}

/// For each look, 1 if a new segment begins with it.
std::vector<float> mark_segment_starts(const Album& album, const RunOptions& run) {
    FeatureTable colours(album.sample_times);
    add_columns(colours, "colour", album.samples);
    std::vector<float> starts(album.times.size());
    for (const std::size_t sample : find_change_points(colours, run)) {
        const auto look = std::ranges::lower_bound(album.times, album.sample_times[sample]);
        starts[look - album.times.begin()] = 1;
    }
    return starts;
}

Album look_through(media::Video& video, bool with_hues) {
    const VideoIndex& index = video.index();
    const std::vector<std::int32_t> samples = sample_frames(video);
    const auto frames = with_hues ? media::every_frame(video.selection()) : samples;
    Album album;
    video.scan<Look>(
        {looks_stage, media::split_into_runs(index, frames),
         with_hues ? media::Quality::exact : media::Quality::draft},
        [&](const media::FrameSource& next_frame, const auto& emit) {
            while (const auto frame = next_frame()) {
                if (frame->damaged) continue;
                Look look{.time = index.seconds(frame->number)};
                if (std::ranges::binary_search(samples, frame->number)) {
                    look.appearance.emplace(media::make_thumbnail(*frame));
                }
                if (with_hues) look.hues = hues_of(media::make_still(*frame, hue_width));
                emit(look, sizeof(Look));
            }
        },
        [&](const Look& look) { album.add(look); });
    return album;
}

}  // namespace

FeatureTable measure_looks(const Recording& recording, datasets::LabelKind kind,
                           const RunOptions& run) {
    const bool with_hues = kind == datasets::LabelKind::keyframes;
    media::Video video(recording, run);
    Album album = look_through(video, with_hues);
    if (album.samples.empty()) {
        video.tolerate_damage();
        album = look_through(video, with_hues);
    }
    if (album.samples.empty()) {
        throw InputError(video.summary().source.path + ": too few frames can be decoded");
    }
    FeatureTable looks(album.times);
    looks.add(start_column, mark_segment_starts(album, run));
    if (with_hues) add_columns(looks, hue_columns, album.hues);
    return looks;
}

std::vector<double> segment_starts(const FeatureTable& looks) {
    const std::span<const float> starts = looks[start_column];
    std::vector<double> times;
    for (std::size_t row = 0; row < looks.rows(); ++row) {
        if (starts[row] > 0) times.push_back(looks.times()[row]);
    }
    return times;
}

std::vector<Hues> hues_in(const FeatureTable& looks) {
    std::vector<Hues> hues(looks.rows());
    for (std::size_t bin = 0; bin < Hues{}.size(); ++bin) {
        const std::span<const float> shares = looks[column_name(hue_columns, bin)];
        for (std::size_t row = 0; row < hues.size(); ++row) hues[row][bin] = shares[row];
    }
    return hues;
}

}  // namespace keyreel::evaluate
