#include "media/skim_writer.hpp"

#include <optional>
#include <utility>

#include "media/canvas.hpp"
#include "media/skim_copy.hpp"
#include "media/skim_cut.hpp"
#include "media/skim_sound.hpp"

namespace keyreel::media {
namespace {

constexpr std::string_view stage = "cutting the skim";

/// The first picture that can be had from the GOPs of a piece; mostly one key frame's work.
std::optional<Frame> first_picture(Video& video, const Piece& piece) {
    const std::int64_t key = video.index().gop_of(piece.frames.first).frames.first;
    std::optional<Frame> found;
    for (const std::int64_t end : {key + 1, piece.frames.end}) {
        video.scan<Frame>(
            {"preparing the skim", {every_frame({key, end})}},
            [](const FrameSource& next_frame, const auto& emit) {
                if (auto frame = next_frame()) emit(std::move(*frame), 0);
            },
            [&](Frame&& frame) { found = std::move(frame); });
        if (found) break;
    }
    return found;
}

/// That of the part with the largest pictures.
Canvas choose_canvas(Video& video, const Cut& cut) {
    const auto area = [](const Canvas& canvas) { return canvas.size.width * canvas.size.height; };
    std::optional<Canvas> largest;
    const Part* seen = nullptr;
    for (const Piece& piece : cut.pieces) {
        const auto frame = piece.part == seen ? std::nullopt : first_picture(video, piece);
        if (!frame) continue;
        seen = piece.part;
        const Canvas canvas(*frame);
        if (!largest || area(canvas) > area(*largest)) largest = canvas;
    }
    if (!largest) cut.pieces.front().part->input.fail("no frame of the skim can be decoded");
    return *largest;
}

void encode_clips(Video& video, const Cut& cut, const std::filesystem::path& file,
                  SoundTrack* sound) {
    std::vector<std::int32_t> frames;
    for (const Piece& piece : cut.pieces) {
        const auto own = every_frame(piece.frames);
        frames.insert(frames.end(), own.begin(), own.end());
    }
    const Canvas canvas = choose_canvas(video, cut);
    Encoder encoder =
        canvas.make_encoder(file, cut.base, video.source().rate.frame_length, video.threads());
    Muxer muxer(file, "mp4", encoder.format(), sound);

    DecodingClock clock(cut, encoder.format().parameters->video_delay);
    const auto encode = [&](const AVFrame* picture) {
        for (PacketPtr& packet : encoder.encode(picture)) {
            clock.stamp(*packet);
            muxer.write(std::move(packet));
        }
    };

    FramePtr showing;
    std::size_t done = 0;
    // A picture also stands in for the lost frames after it.
    const auto show_until = [&](std::int64_t end) {
        for (; done < frames.size() && frames[done] < end; ++done) {
            const bool starts_clip = done == 0 || frames[done - 1] + 1 != frames[done];
            showing->pict_type = starts_clip ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
            showing->pts = cut.stamps[done];
            showing->duration = cut.stamps[done + 1] - cut.stamps[done];
            encode(showing.get());
        }
    };
    using Painted = std::pair<std::int64_t, FramePtr>;
    video.scan<Painted>(
        {stage, split_into_runs(video.index(), frames)},
        [&](const FrameSource& next_frame, const auto& emit) {
            const std::size_t bytes = std::size_t{3} * canvas.size.width * canvas.size.height / 2;
            while (const auto frame = next_frame())
                emit({frame->number, canvas.paint(*frame)}, bytes);
        },
        [&](Painted&& painted) {
            if (showing) show_until(painted.first);
            showing = std::move(painted.second);
            show_until(painted.first + 1);
        });
    if (!showing) cut.pieces.front().part->input.fail("no frame of the skim can be decoded");
    show_until(video.index().frame_count());
    encode(nullptr);
    muxer.finish();
}

}  // namespace

std::vector<std::string> write_skim(Video& video, const Skim& skim,
                                    const std::filesystem::path& file, const RunOptions& run) {
    const Cut cut(video, skim);
    if (skim.copy) {
        Progress progress(run, stage);
        copy_clips(cut, file, progress, run.stop);
        return {};
    }
    const auto sound = encode_sound(cut, file, run.stop);
    encode_clips(video, cut, file, sound.get());
    if (sound || video.source().audio_tracks == 0) return {};
    return {"the skim is silent: no sound could be decoded for its clips"};
}

std::string skim_extension(const Video& video, const Skim& skim) {
    return skim.copy ? copy_extension(Cut(video, skim)) : ".mp4";
}

}  // namespace keyreel::media
