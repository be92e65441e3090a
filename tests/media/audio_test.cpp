#include "media/audio.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "keyreel/error.hpp"
#include "media/audio_decoder.hpp"
#include "media/canvas.hpp"
#include "scratch_folder.hpp"

namespace keyreel::media {
namespace {

constexpr int sample_rate = 11'025;  // No whole number of samples in a step.
constexpr int painted_seconds = 10;

/// A full-scale sine has -3 dB. The tone falls by 6 dB each second, and is missing in the fourth.
float level_in(int second) { return second == 3 ? Loudness::silence : -3.01F - (6.02F * second); }

/// That tone, with opposite signs in its two channels.
class FallingTone : public SoundTrack {
public:
    [[nodiscard]] StreamFormat format() const override { return encoder_.format(); }

    PacketPtr next() override {
        if (level_in(second_) == Loudness::silence) ++second_;
        if (second_ == painted_seconds) return nullptr;
        const FramePtr sound = make_frame();
        sound->format = AV_SAMPLE_FMT_FLT;
        sound->nb_samples = sound->sample_rate = sample_rate;
        av_channel_layout_default(&sound->ch_layout, 2);
        require_memory(av_frame_get_buffer(sound.get(), 0));
        auto* samples = reinterpret_cast<float*>(sound->data[0]);
        for (int i = 0; i < sample_rate; ++i) {
            samples[2 * i] =
                std::ldexp(std::sin(2 * std::numbers::pi * 1000 * i / sample_rate), -second_);
            samples[(2 * i) + 1] = -samples[2 * i];
        }
        sound->pts = sample_rate * second_++;
        return std::move(encoder_.encode(sound.get()).front());
    }

private:
    Encoder encoder_{"tone", "pcm_f32le", [](AVCodecContext& codec, Dictionary& /*options*/) {
                         codec.sample_fmt = AV_SAMPLE_FMT_FLT;
                         codec.sample_rate = sample_rate;
                         av_channel_layout_default(&codec.ch_layout, 2);
                     }};
    int second_ = 0;
};

class LoudnessTest : public testing::Test {
protected:
    std::string write(const char* name, bool with_sound) {
        const auto file = folder_.path() / name;
        FramePtr picture = make_frame(16, 16, AV_PIX_FMT_GRAY8);
        std::fill_n(picture->data[0], 16 * picture->linesize[0], 0);
        const Frame black{.picture = std::move(picture)};
        const Canvas canvas(black);
        Encoder encoder = canvas.make_encoder(file, {1, 1}, {1, 1}, 1);
        FallingTone tone;
        Muxer muxer(file, "matroska", encoder.format(), with_sound ? &tone : nullptr);
        const FramePtr painted = canvas.paint(black);
        for (painted->pts = 0; painted->pts < painted_seconds; ++painted->pts) {
            painted->duration = 1;
            painted->pict_type = AV_PICTURE_TYPE_I;
            muxer.write(encoder.encode(painted.get()));
        }
        muxer.write(encoder.encode(nullptr));
        muxer.finish();
        return file;
    }

private:
    ScratchFolder folder_;
};

TEST_F(LoudnessTest, FollowsTheSelectionThroughGapsAndSilentParts) {
    const Recording recording(std::vector{write("1", true), write("2", false), write("3", true)});
    const RunOptions run{.from = Time::from_seconds(8), .to = Time::from_seconds(26)};
    const Loudness loudness = measure_loudness(Video(recording, run), {}, {}).value_or(Loudness{});
    EXPECT_EQ(loudness.start_seconds, 8);
    ASSERT_EQ(loudness.decibels.size(), 18 * 50);
    for (int step = 0; step < std::ssize(loudness.decibels); ++step) {
        const int second = 8 + (step / 50);
        const float wanted =
            second / painted_seconds == 1 ? Loudness::silence : level_in(second % painted_seconds);
        EXPECT_NEAR(loudness.decibels[step], wanted, 0.1) << "step " << step;
    }
}

TEST_F(LoudnessTest, IsAbsentWithoutSound) {
    const RunOptions run;
    EXPECT_FALSE(measure_loudness(Video(write("silent", false), run), {}, {}));
}

TEST_F(LoudnessTest, RefusesAMissingTrackAndStopsWhenAsked) {
    const RunOptions run;
    const Video video(write("tone", true), run);
    EXPECT_THROW((void)measure_loudness(video, 2, {}), OptionError);
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW((void)measure_loudness(video, 1, stop.get_token()), Cancelled);
}

}  // namespace
}  // namespace keyreel::media
