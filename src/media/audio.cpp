#include "media/audio.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "media/audio_decoder.hpp"
#include "media/skim_cut.hpp"

namespace keyreel::media {
namespace {

constexpr std::int64_t steps_per_second = 50;

/// Adds to `power` what `sound` gives to each step's mean square. The first step begins at sample
/// `origin`; only samples from `first` up to `end` count.
void add_power(const AVFrame& sound, std::int64_t origin, std::int64_t first, std::int64_t end,
               std::vector<float>& power) {
    const std::int64_t rate = sound.sample_rate;
    const int channels = sound.ch_layout.nb_channels;
    const auto start_of = [&](std::int64_t step) {
        return origin + av_rescale_rnd(step, rate, steps_per_second, AV_ROUND_UP);
    };
    end = std::min({end, sound.pts + sound.nb_samples, start_of(std::ssize(power))});
    for (std::int64_t at = std::max(first, sound.pts); at < end;) {
        const std::int64_t step = (at - origin) * steps_per_second / rate;
        const std::int64_t count = std::min(start_of(step + 1), end) - at;
        float sum = 0;
        for (int channel = 0; channel < channels; ++channel) {
            const auto samples = samples_of(sound, channel).subspan(at - sound.pts, count);
            sum += std::transform_reduce(samples.begin(), samples.end(), samples.begin(), 0.0F);
        }
        const auto samples_in_step = channels * (start_of(step + 1) - start_of(step));
        if (std::isfinite(sum)) power[step] += sum / static_cast<float>(samples_in_step);
        at += count;
    }
}

}  // namespace

std::optional<Loudness> measure_loudness(const Video& video, std::optional<int> track,
                                         const std::stop_token& stop) {
    check_track(video.source(), track);
    if (video.source().audio_tracks == 0) return std::nullopt;

    const TimeRange range = video.index().time(video.selection());
    std::vector<float> power(
        static_cast<std::size_t>(std::ceil(range.seconds() * steps_per_second)));
    bool heard = false;
    for (const Piece& piece : cut_into_pieces(video, {video.selection()})) {
        AudioDecoder decoder(*piece.part, track, stop);
        decoder.skip_to(piece.from);
        Flicks reached = piece.from;  // Sound that overlaps what came before counts once.
        while (const FramePtr sound = decoder.next()) {
            const AVRational sample{1, sound->sample_rate};
            const auto at = [&](Flicks time) { return av_rescale_q(time, flick, sample); };
            if (sound->pts >= at(piece.to)) break;
            add_power(*sound, at(piece.from - piece.at), at(reached), at(piece.to), power);
            reached =
                std::max(reached, av_rescale_q(sound->pts + sound->nb_samples, sample, flick));
            heard |= reached > piece.from;
        }
    }
    if (!heard) return std::nullopt;

    for (float& value : power) value = std::max(10 * std::log10(value), Loudness::silence);
    return Loudness{range.start.seconds(), 1.0 / steps_per_second, std::move(power)};
}

}  // namespace keyreel::media
