#include "media/skim_sound.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <future>
#include <iterator>
#include <numbers>
#include <utility>

#include "media/audio_decoder.hpp"
#include "media/encoder.hpp"

namespace keyreel::media {
namespace {

/// Long enough to hide a click, and too short to be heard as a dip.
constexpr double fade_seconds = 0.008;

/// The gain of a sample that has `distance` others between it and a break.
float fade_gain(std::int64_t distance, int rate) {
    const double share = (static_cast<double>(distance) + 0.5) / (fade_seconds * rate);
    return share >= 1 ? 1 : static_cast<float>((1 - std::cos(share * std::numbers::pi)) / 2);
}

/// Mono or stereo, at the lowest of AAC's usual rates that does justice to the start of every
/// piece. Headers can't tell: HE-AAC's understate both, and broadcasts change them.
std::optional<SoundFormat> choose_format(const Cut& cut, const std::stop_token& stop) {
    constexpr std::array rates{8000, 16'000, 22'050, 24'000, 32'000, 44'100, 48'000};
    SoundFormat most;
    std::unique_ptr<AudioDecoder> decoder;
    const Part* open = nullptr;
    for (const Piece& piece : cut.pieces) {
        if (std::exchange(open, piece.part) != piece.part) {
            decoder = std::make_unique<AudioDecoder>(*open, cut.track, stop);
        }
        decoder->skip_to(piece.from);
        while (const FramePtr sound = decoder->next()) {
            most = {std::max(most.rate, std::min(sound->sample_rate, rates.back())),
                    std::max(most.channels, std::min(sound->ch_layout.nb_channels, 2))};
            if (sound->pts >= av_rescale(piece.from, sound->sample_rate, flicks_per_second)) break;
        }
        if (most.rate >= 44'100 && most.channels == 2) break;
    }
    if (most.channels == 0) return std::nullopt;
    return SoundFormat{*std::ranges::lower_bound(rates, most.rate), most.channels};
}

/// A part's sound as one unbroken row of samples: silent where there is none, with fades into
/// and out of such gaps.
class Tape {
public:
    Tape(const Part& part, std::optional<int> track, SoundFormat format,
         const std::stop_token& stop)
        : decoder_(part, track, stop, format) {}

    void skip_to(Flicks time) { decoder_.skip_to(time); }

    /// Puts `count` samples, from number `first` on, into the silent `target` at `offset`.
    /// Calls must ask for ever later samples.
    void read(std::int64_t first, int count, const AVFrame& target, int offset) {
        while ((playing_ || advance()) && playing_->pts < first + count) {
            const std::int64_t from = std::max(first, playing_->pts);
            const std::int64_t to = std::min(first + count, end_of(*playing_));
            for (int channel = 0; from < to && channel < target.ch_layout.nb_channels; ++channel) {
                std::ranges::copy(
                    samples_of(*playing_, channel).subspan(from - playing_->pts, to - from),
                    &samples_of(target, channel)[offset + from - first]);
            }
            if (end_of(*playing_) > first + count) return;
            playing_.reset();
        }
    }

private:
    static std::int64_t end_of(const AVFrame& sound) { return sound.pts + sound.nb_samples; }

    static void fade(AVFrame& sound, bool in) {
        require_memory(av_frame_make_writable(&sound));
        for (int channel = 0; channel < sound.ch_layout.nb_channels; ++channel) {
            const auto samples = samples_of(sound, channel);
            for (int i = 0; i < sound.nb_samples; ++i) {
                samples[i] *= fade_gain(in ? i : sound.nb_samples - 1 - i, sound.sample_rate);
            }
        }
    }

    /// Looks one frame ahead, to know whether the sound goes on.
    bool advance() {
        const bool starts = !coming_;
        playing_ = starts ? decoder_.next() : std::move(coming_);
        if (!playing_) return false;
        if (starts) fade(*playing_, true);
        coming_ = decoder_.next();
        if (!coming_ || coming_->pts != end_of(*playing_)) {
            fade(*playing_, false);
            if (coming_) fade(*coming_, true);
        }
        return true;
    }

    AudioDecoder decoder_;
    FramePtr playing_;
    FramePtr coming_;
};

/// The sound of the pieces, one after another. Each is placed by its exact time in the skim, so
/// that rounding to samples never adds up.
class Splicer {
public:
    Splicer(const Cut& cut, SoundFormat format, std::stop_token stop)
        : cut_(cut), format_(format), stop_(std::move(stop)) {}

    /// The next `count` samples: fewer at the end, and then null.
    FramePtr next(int count) {
        FramePtr sound = make_sound(format_, count);
        av_samples_set_silence(sound->extended_data, 0, count, format_.channels,
                               AV_SAMPLE_FMT_FLTP);
        sound->pts = position_;
        int filled = 0;
        while (filled < count && (position_ < end_ || start_next_piece())) {
            const auto length =
                static_cast<int>(std::min<std::int64_t>(count - filled, end_ - position_));
            tape_->read(position_ + shift_, length, *sound, filled);
            shape(*sound, filled, length);
            filled += length;
            position_ += length;
        }
        sound->duration = sound->nb_samples = filled;
        return filled > 0 ? std::move(sound) : nullptr;
    }

private:
    bool start_next_piece() {
        if (next_piece_ == cut_.pieces.size()) return false;
        const Piece& piece = cut_.pieces[next_piece_++];
        if (std::exchange(part_, piece.part) != piece.part) {
            tape_ = std::make_unique<Tape>(*part_, cut_.track, format_, stop_);
        }
        tape_->skip_to(piece.from);
        const AVRational sample{1, format_.rate};
        start_ = position_;
        end_ = av_rescale_q(cut_.stamps[piece.position + piece.frames.size()], cut_.base, sample);
        shift_ = av_rescale_q(piece.from, flick, sample) - start_;
        return true;
    }

    /// Fades the piece's ends, and tames the samples that would stop the encoder.
    void shape(const AVFrame& sound, int offset, int length) const {
        constexpr float loudest = 4;
        for (int channel = 0; channel < format_.channels; ++channel) {
            std::int64_t at = position_;
            for (float& sample : samples_of(sound, channel).subspan(offset, length)) {
                sample = std::isnan(sample) ? 0 : std::clamp(sample, -loudest, loudest);
                sample *= fade_gain(std::min(at - start_, end_ - 1 - at), format_.rate);
                ++at;
            }
        }
    }

    const Cut& cut_;
    SoundFormat format_;
    std::stop_token stop_;
    std::size_t next_piece_ = 0;
    const Part* part_ = nullptr;
    std::unique_ptr<Tape> tape_;

    // In samples of the skim.
    std::int64_t position_ = 0;
    std::int64_t start_ = 0;  ///< Of the piece under way.
    std::int64_t end_ = 0;
    std::int64_t shift_ = 0;  ///< Gives samples of its part.
};

class EncodedSound : public SoundTrack {
public:
    EncodedSound(const Cut& cut, SoundFormat format, const std::filesystem::path& file,
                 const std::stop_token& stop)
        : splicer_(cut, format, stop),
          encoder_(file, "aac", [&](AVCodecContext& codec, Dictionary& /*options*/) {
              codec.sample_fmt = AV_SAMPLE_FMT_FLTP;
              codec.sample_rate = format.rate;
              codec.time_base = {1, format.rate};
              av_channel_layout_default(&codec.ch_layout, format.channels);
              codec.bit_rate = std::min(4 * format.rate, 80'000) * format.channels;
          }) {}

    [[nodiscard]] StreamFormat format() const override { return encoder_.format(); }

    PacketPtr next() override {
        if (taken_ == ready_.size()) {
            ready_ = coming_.valid() ? coming_.get() : encode_some();
            taken_ = 0;
            if (!finished_)
                coming_ = std::async(std::launch::async, [this] { return encode_some(); });
        }
        return ready_.empty() ? nullptr : std::move(ready_[taken_++]);
    }

private:
    /// Empty at the end.
    Packets encode_some() {
        constexpr int samples_per_packet = 1024;
        constexpr std::size_t batch = 64;
        Packets packets;
        while (!finished_ && packets.size() < batch) {
            const FramePtr sound = splicer_.next(samples_per_packet);
            std::ranges::move(encoder_.encode(sound.get()), std::back_inserter(packets));
            finished_ = !sound;
        }
        return packets;
    }

    Splicer splicer_;
    Encoder encoder_;
    bool finished_ = false;
    Packets ready_;
    std::size_t taken_ = 0;
    std::future<Packets> coming_;  ///< Last, so that it is waited for before the rest goes.
};

}  // namespace

std::unique_ptr<SoundTrack> encode_sound(const Cut& cut, const std::filesystem::path& file,
                                         const std::stop_token& stop) {
    const auto format = choose_format(cut, stop);
    return format ? std::make_unique<EncodedSound>(cut, *format, file, stop) : nullptr;
}

}  // namespace keyreel::media
