#include "media/audio.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/ranges.hpp"
#include "media/audio_decoder.hpp"
#include "media/skim_cut.hpp"

namespace keyreel::media {
namespace {

constexpr std::int64_t steps_per_second = 50;

std::int64_t sample_at(Flicks time, int rate) { return av_rescale(time, rate, flicks_per_second); }

/// What turns times of the piece's part into the video's.
Flicks start_of_part(const Video& video, const Piece& piece) {
    return to_flicks(video.index().time(piece.part->first_frame));
}

/// Decodes the sound of `frames`. Calls `hear(piece, sound, counted)`, where `counted` are those of
/// the sound's samples that lie in the piece and overlap none before, numbered like its `pts`.
SoundReport listen(const Video& video, FrameRange frames, std::optional<int> track,
                   std::optional<SoundFormat> format, const std::stop_token& stop,
                   const auto& hear) {
    SoundReport report;
    for (const Piece& piece : cut_into_pieces(video, {frames})) {
        AudioDecoder decoder(*piece.part, track, stop, format);
        decoder.skip_to(piece.from);
        Flicks reached = piece.from;
        for (FramePtr sound; (sound = decoder.next()) || (sound = decoder.drain());) {
            const int rate = sound->sample_rate;
            if (sound->pts >= sample_at(piece.to, rate)) break;
            const std::int64_t end = sound->pts + sound->nb_samples;
            const SampleRange counted{rate, std::max(sound->pts, sample_at(reached, rate)),
                                      std::min(end, sample_at(piece.to, rate))};
            if (counted.first >= counted.end) continue;
            hear(piece, *sound, counted);
            reached = av_rescale(end, flicks_per_second, rate);
            report.heard = true;
        }
        const auto on_clock = [&](Flicks time) {
            return Time{start_of_part(video, piece) + std::clamp(time, piece.from, piece.to),
                        {flick.num, flick.den}};
        };
        for (const FlickRange damage : decoder.damage()) {
            const TimeRange lost{on_clock(damage.start), on_clock(damage.end)};
            if (lost.start < lost.end) report.lost.push_back(lost);
        }
    }
    report.lost = joined(std::move(report.lost));
    return report;
}

/// Rounded and clipped as for a WAV file.
std::int16_t to_16_bits(float sample) {
    if (std::isnan(sample)) return 0;
    return static_cast<std::int16_t>(std::rint(std::clamp(sample * 32'768, -32'768.0F, 32'767.0F)));
}

/// Adds to `power` what `sound` gives to each step's mean square. The first step begins at sample
/// `origin`; only the samples `counted` count.
void add_power(const AVFrame& sound, std::int64_t origin, SampleRange counted,
               std::vector<float>& power) {
    const std::int64_t rate = sound.sample_rate;
    const int channels = sound.ch_layout.nb_channels;
    const auto start_of = [&](std::int64_t step) {
        return origin + av_rescale_rnd(step, rate, steps_per_second, AV_ROUND_UP);
    };
    const std::int64_t end = std::min(counted.end, start_of(std::ssize(power)));
    for (std::int64_t at = counted.first; at < end;) {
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
    const auto hear = [&](const Piece& piece, const AVFrame& sound, SampleRange counted) {
        add_power(sound, sample_at(piece.from - piece.at, counted.rate), counted, power);
    };
    if (!listen(video, video.selection(), track, {}, stop, hear).heard) return std::nullopt;

    for (float& value : power) value = std::max(10 * std::log10(value), Loudness::silence);
    return Loudness{range.start.seconds(), 1.0 / steps_per_second, std::move(power)};
}

SoundReport read_mono(const Video& video, SampleRange range, const TakeSamples& take) {
    const auto frame_from = [&](std::int64_t sample) {
        return video.index().first_frame_from({sample, {1, range.rate}});
    };
    const FrameRange frames{std::max<std::int64_t>(frame_from(range.first + 1) - 1, 0),
                            frame_from(range.end)};

    std::int64_t given = range.first;
    const auto give_silence_until = [&](std::int64_t end) {
        static constexpr std::array<std::int16_t, 1024> zeros{};
        while (given < end) {
            const std::int64_t count = std::min<std::int64_t>(end - given, zeros.size());
            take(std::span(zeros).first(count));
            given += count;
        }
    };
    std::vector<std::int16_t> rounded;
    const auto hear = [&](const Piece& piece, const AVFrame& sound, SampleRange counted) {
        const std::int64_t shift = sample_at(start_of_part(video, piece), range.rate);
        const std::int64_t end = std::min(counted.end + shift, range.end);
        give_silence_until(std::min(counted.first + shift, end));
        if (given >= end) return;
        rounded.resize(end - given);
        const auto samples = samples_of(sound, 0).subspan(given - shift - sound.pts, end - given);
        std::ranges::transform(samples, rounded.begin(), to_16_bits);
        take(rounded);
        given = end;
    };
    SoundReport report =
        listen(video, frames, {}, SoundFormat{range.rate, 1}, video.run().stop, hear);
    give_silence_until(range.end);
    return report;
}

}  // namespace keyreel::media
