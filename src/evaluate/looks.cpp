#include "evaluate/looks.hpp"

#include <cmath>

#include "core/appearance.hpp"
#include "evaluate/protocols.hpp"
#include "features/statistics.hpp"
#include "keyreel/keyshots.hpp"
#include "media/video.hpp"

namespace keyreel::evaluate {
namespace {

constexpr std::string_view stage = "looking";
constexpr const char* start_column = "starts_segment";

/// The field's feature files have two rows a second, and KTS cuts finer if it is given more.
constexpr double sample_seconds = 0.5;

/// Hues at this width are within about 0.02 of a whole picture's, where 0.5 parts unlike ones.
constexpr int hue_width = 128;

std::string hue_column(std::size_t bin) { return "hue_" + std::to_string(bin); }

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

/// Gathers looks, in order, into the table.
class Album {
public:
    void add(const Look& look) {
        if (look.appearance) {
            sample_rows_.push_back(times_.size());
            samples_.push_back(*look.appearance);
        }
        times_.push_back(look.time);
        hues_.push_back(look.hues);
    }

    [[nodiscard]] bool has_samples() const { return !samples_.empty(); }

    [[nodiscard]] FeatureTable finish(bool with_hues, const RunOptions& run) const {
        FeatureTable looks(times_);
        std::vector<float> starts(times_.size());
        for (const std::size_t sample : find_change_points(colours(), run)) {
            starts[sample_rows_[sample]] = 1;
        }
        looks.add(start_column, std::move(starts));
        for (std::size_t bin = 0; with_hues && bin < Hues{}.size(); ++bin) {
            std::vector<float> shares(hues_.size());
            std::ranges::transform(hues_, shares.begin(), [&](const Hues& h) { return h[bin]; });
            looks.add(hue_column(bin), std::move(shares));
        }
        return looks;
    }

private:
    /// The samples' appearances, less their mean. What all pictures share would otherwise be most
    /// of each unit vector, and whole scenes would differ too little to pay for a change point.
    [[nodiscard]] FeatureTable colours() const {
        std::vector<double> times(samples_.size());
        std::ranges::transform(sample_rows_, times.begin(), [&](auto row) { return times_[row]; });
        FeatureTable table(std::move(times));
        for (std::size_t axis = 0; axis < Appearance::Values{}.size(); ++axis) {
            std::vector<float> values(samples_.size());
            std::ranges::transform(samples_, values.begin(),
                                   [&](const Appearance& sample) { return sample.values()[axis]; });
            const float mean = features::moments_of(values).mean;
            for (float& value : values) value -= mean;
            table.add(std::to_string(axis), std::move(values));
        }
        return table;
    }

    std::vector<double> times_;
    std::vector<Hues> hues_;
    std::vector<Appearance> samples_;
    std::vector<std::size_t> sample_rows_;
};

Album look_through(media::Video& video, bool with_hues) {
    const VideoIndex& index = video.index();
    const std::vector<std::int32_t> samples = sample_frames(video);
    const auto frames = with_hues ? media::every_frame(video.selection()) : samples;
    Album album;
    video.scan<Look>(
        {stage, media::split_into_runs(index, frames),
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
    if (!album.has_samples()) {
        video.tolerate_damage();
        album = look_through(video, with_hues);
    }
    if (!album.has_samples()) {
        throw InputError(video.summary().source.path + ": too few frames can be decoded");
    }
    return album.finish(with_hues, run);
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
        const std::span<const float> shares = looks[hue_column(bin)];
        for (std::size_t row = 0; row < hues.size(); ++row) hues[row][bin] = shares[row];
    }
    return hues;
}

}  // namespace keyreel::evaluate
