#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <vector>

#include "output/export_formats.hpp"
#include "output/export_pictures.hpp"
#include "output/image_file.hpp"

namespace keyreel::output {
namespace {

constexpr int sprite_side = 160;
constexpr std::size_t sheet_columns = 10;
constexpr std::size_t sprites_per_sheet = sheet_columns * 10;

/// Whole seconds: a hundred cues fill a short video's seek bar, and a long one needs more.
TimeBase cue_length(Time duration) {
    return {static_cast<std::int32_t>(std::clamp(std::ceil(duration.seconds() / 100), 1.0, 10.0)),
            1};
}

/// Of `frames`, the first of a GOP that is nearest their middle, as that
/// costs one picture to decode. Else the earliest, which costs least.
std::int64_t cheap_frame(const VideoIndex& index, FrameRange frames) {
    const auto off_middle = [&](std::int64_t frame) {
        return std::abs((2 * frame) - frames.first - frames.end);
    };
    std::int64_t best = frames.first;
    for (const Gop& gop : index.gops_over(frames)) {
        const std::int64_t first = gop.frames.first;
        if (frames.contains(first) && off_middle(first) < off_middle(best)) best = first;
    }
    return best;
}

struct Cues {
    std::vector<TimeRange> times;      ///< They tile the video.
    std::vector<std::int32_t> frames;  ///< Each is on screen during its cue.
};

Cues plan_cues(const VideoIndex& index) {
    const TimeBase length = cue_length(index.duration());
    Cues cues;
    const auto add = [&](TimeRange time, std::int64_t frame) {
        if (!cues.frames.empty() && cues.frames.back() == frame) {
            cues.times.back().end = time.end;
            return;
        }
        cues.times.push_back(time);
        cues.frames.push_back(static_cast<std::int32_t>(frame));
    };
    for (Time start{0, length}; start < index.duration(); start = cues.times.back().end) {
        // The last cue takes in a remainder of under half its length.
        const bool is_last = TimeRange{start, index.duration()}.seconds() < 1.5 * length.num;
        const Time end = is_last ? index.duration() : Time{start.ticks + 1, length};
        const FrameRange frames{index.first_frame_from(start), index.first_frame_from(end)};
        if (!frames.empty()) {
            add({start, end}, cheap_frame(index, frames));
        } else {  // One frame stays on screen, perhaps for many cues' time.
            add({start, std::max(end, index.time(frames.end).floor_to(length))}, frames.first - 1);
        }
    }
    return cues;
}

std::string sheet_name(std::size_t sheet) { return fmt::format("sprites/{:04}.jpg", sheet + 1); }

/// Holds one sheet at a time, and stores each as the sprites move on to the next.
class Sheets {
public:
    Sheets(std::size_t sprites, Size sprite, const ExportContext& context)
        : sprites_(sprites), sprite_(sprite), context_(context), sheet_(blank_sheet()) {}

    /// In ascending order. A sprite that is left out stays black.
    void draw(std::size_t sprite, const Image& picture) {
        while (number_ < sprite / sprites_per_sheet) store();
        paste_rounded(sheet_, picture, left(sprite), top(sprite), 0);
    }

    void finish() {
        while (sprites_left() > 0) store();
    }

    /// A URL with a media fragment, relative to the WebVTT file.
    [[nodiscard]] std::string address(std::size_t sprite) const {
        return fmt::format("{}#xywh={},{},{},{}", sheet_name(sprite / sprites_per_sheet),
                           left(sprite), top(sprite), sprite_.width, sprite_.height);
    }

private:
    [[nodiscard]] int left(std::size_t sprite) const {
        return static_cast<int>(sprite % sheet_columns) * sprite_.width;
    }

    [[nodiscard]] int top(std::size_t sprite) const {
        return static_cast<int>(sprite % sprites_per_sheet / sheet_columns) * sprite_.height;
    }

    [[nodiscard]] std::size_t sprites_left() const {
        return sprites_ - std::min(sprites_, number_ * sprites_per_sheet);
    }

    [[nodiscard]] Image blank_sheet() const {
        const std::size_t last = std::min(sprites_left(), sprites_per_sheet) - 1;
        return {left(std::min(last, sheet_columns - 1)) + sprite_.width,
                top(last) + sprite_.height};
    }

    void store() {
        context_.store(sheet_name(number_++), encode_image(sheet_, ImageFormat::jpg));
        if (sprites_left() > 0) sheet_ = blank_sheet();
    }

    std::size_t sprites_;
    Size sprite_;
    const ExportContext& context_;
    std::size_t number_ = 0;
    Image sheet_;
};

}  // namespace

void write_sprites(const Summary& summary, const ExportContext& context) {
    media::Video& video = context.open_source();
    const Cues cues = plan_cues(video.index());
    const Size size = size_within(summary.source, sprite_side);
    Sheets sheets(cues.frames.size(), size, context);
    scan_pictures(video, "sprites", cues.frames, size, std::bind_front(&Sheets::draw, &sheets));
    sheets.finish();

    std::string webvtt(webvtt_header);
    for (std::size_t cue = 0; cue < cues.times.size(); ++cue) {
        webvtt += webvtt_cue(cues.times[cue], sheets.address(cue));
    }
    context.store("sprites.vtt", webvtt);
}

}  // namespace keyreel::output
