#include "output/export_pictures.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "keyreel/error.hpp"

namespace keyreel::output {
namespace {

int scaled(int side, double scale) {
    return std::max(static_cast<int>(std::lround(side * scale)), 1);
}

Image fitted_still(const media::Frame& frame, Size size) {
    const auto [width, height] = media::display_size(frame);
    const bool too_tall = scaled(height, static_cast<double>(size.width) / width) > size.height;
    Image still = media::make_still(
        frame, too_tall ? scaled(width, static_cast<double>(size.height) / height) : size.width);
    if (still.width == size.width && still.height == size.height) return still;
    Image padded(size.width, size.height);
    paste_rounded(padded, still, (size.width - still.width) / 2, (size.height - still.height) / 2,
                  0);
    return padded;
}

}  // namespace

Size size_within(const Source& source, int longest_side) {
    const double scale =
        static_cast<double>(longest_side) / std::max({source.width, source.height, longest_side});
    // The height follows from the width, as it does for a still.
    const int width = scaled(source.width, scale);
    const int height =
        scaled(source.height, static_cast<double>(width) / std::max(source.width, 1));
    return {width, std::min(height, longest_side)};
}

void scan_pictures(media::Video& video, std::string_view stage,
                   std::span<const std::int32_t> frames, Size size,
                   const std::function<void(std::size_t, const Image&)>& consume) {
    using Item = std::pair<std::int64_t, Image>;
    bool found_any = false;
    video.scan<Item>(
        {stage, media::split_into_runs(video.index(), frames)},
        [&](const media::FrameSource& next_frame, const auto& emit) {
            while (const auto frame = next_frame()) {
                Image still = fitted_still(*frame, size);
                const std::size_t bytes = still.pixels.size();
                emit({frame->number, std::move(still)}, bytes);
            }
        },
        [&](const Item& item) {
            found_any = true;
            consume(std::ranges::lower_bound(frames, item.first) - frames.begin(), item.second);
        });
    if (!found_any) {
        throw InputError(video.source().path + ": none of the frames to export can be decoded");
    }
}

}  // namespace keyreel::output
