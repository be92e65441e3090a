#include "segment/motion_background.hpp"

#include <algorithm>
#include <cmath>

#include "segment/motion_kernels.hpp"

namespace keyreel::segment {

// NOLINTNEXTLINE(bugprone-random-generator-seed): the same pictures must give the same events.
Background::Background() {
    for (std::uint8_t& lot : lots_) lot = static_cast<std::uint8_t>(random_() >> 8);
}

void Background::reset(const MotionPicture::Colours& picture) {
    samples_.fill(picture);
    mean_ = picture;
    for (std::size_t plane = 0; plane < picture.size(); ++plane) {
        std::ranges::transform(picture[plane], fine_mean_[plane].begin(),
                               [](int value) { return value << fraction_bits; });
    }
}

void Background::mark_foreground(const MotionPicture::Colours& picture, int luma_radius,
                                 int chroma_radius, MotionPicture::Plane& foreground) const {
    constexpr int matches_needed = 2;
    constexpr int row = MotionPicture::width;
    const MotionPicture::Plane& luma = mean_[0];
    const auto gap = [&](int a, int b) -> std::uint8_t {
        return std::max(luma[a], luma[b]) - std::min(luma[a], luma[b]);
    };
    MotionPicture::Plane radius;
    for (int at = row; at < MotionPicture::cells - row; ++at) {
        radius[at] = luma_radius + (std::max(gap(at - 1, at + 1), gap(at - row, at + row)) / 8);
    }
    std::copy_n(&radius[row], row, radius.begin());
    std::copy_n(radius.end() - (2 * row), row, radius.end() - row);
    mark_unmatched(picture, samples_, {radius, static_cast<std::uint8_t>(chroma_radius)},
                   matches_needed, foreground);
}

void Background::learn(const MotionPicture::Colours& picture, const MotionPicture::Plane& covered,
                       double seconds) {
    constexpr double seconds_remembered = 6;
    const double share = -std::expm1(-seconds / seconds_remembered);

    // That share of the samples is replaced, in as few sweeps as hold it.
    const double due = share * static_cast<double>(samples_.size());
    const int sweeps = static_cast<int>(std::ceil(due));
    const std::size_t first_sample = random_();
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        const auto chance = static_cast<std::uint8_t>(255 * due / sweeps);
        const std::uint8_t* lots = &lots_[random_() % MotionPicture::cells];
        MotionPicture::Plane drawn;
        for (int at = 0; at < MotionPicture::cells; ++at) {
            drawn[at] = (lots[at] <= chance ? 255 : 0) & ~covered[at];
        }
        copy_marked(picture, drawn, samples_[(first_sample + sweep) % samples_.size()]);
    }

    const auto weight = static_cast<std::int16_t>(std::min(share * 32768, 32767.0));
    for (std::size_t plane = 0; plane < picture.size(); ++plane) {
        auto& fine = fine_mean_[plane];
        for (int at = 0; at < MotionPicture::cells; ++at) {
            const auto gap =
                static_cast<std::int16_t>((picture[plane][at] << fraction_bits) - fine[at]);
            const auto step = static_cast<std::int16_t>(((gap * weight) + 16384) >> 15);
            fine[at] = static_cast<std::int16_t>(fine[at] + (covered[at] == 0 ? step : 0));
            mean_[plane][at] = (fine[at] + (1 << (fraction_bits - 1))) >> fraction_bits;
        }
    }
}

void Background::absorb(const MotionPicture::Colours& picture, Blob blob) {
    for (std::size_t plane = 0; plane < picture.size(); ++plane) {
        for (const int at : blob) {
            const std::uint8_t value = picture[plane][at];
            for (MotionPicture::Colours& sample : samples_) sample[plane][at] = value;
            mean_[plane][at] = value;
            fine_mean_[plane][at] = static_cast<std::int16_t>(value << fraction_bits);
        }
    }
}

}  // namespace keyreel::segment
