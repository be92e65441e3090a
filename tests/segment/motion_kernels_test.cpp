#include "segment/motion_kernels.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <vector>

#include "learn/each_instruction_set.hpp"

namespace keyreel::segment {
namespace {

TEST(MotionKernels, EqualPlainLoops) {
    std::mt19937 random(3);
    MotionPicture::Colours picture;
    std::vector<MotionPicture::Colours> samples(5);
    MotionPicture::Plane radius;
    for (int at = 0; at < MotionPicture::cells; ++at) {
        radius[at] = random() % 30;
        const int spread = at % 7 == 0 ? 255 : 1 + (at / 700);  // Whole vectors match, and none do.
        for (int plane = 0; plane < 3; ++plane) {
            const int value = picture[plane][at] = random() % 256;
            for (auto& sample : samples) {
                const int step = static_cast<int>(random() % (2 * spread)) - spread;
                sample[plane][at] = std::clamp(value + (at < 640 ? 0 : step), 0, 255);
            }
        }
    }
    constexpr int chroma_radius = 14;
    MotionPicture::Plane unmatched;
    MotionPicture::Colours mixed;
    for (int at = 0; at < MotionPicture::cells; ++at) {
        const auto matches = [&](const MotionPicture::Colours& sample) {
            const auto gap = [&](int plane) {
                return std::abs(sample[plane][at] - picture[plane][at]);
            };
            return gap(0) <= radius[at] && gap(1) + gap(2) <= chroma_radius;
        };
        unmatched[at] = std::ranges::count_if(samples, matches) < 2 ? 255 : 0;
        for (int plane = 0; plane < 3; ++plane) {
            mixed[plane][at] = (unmatched[at] != 0 ? picture : samples[0])[plane][at];
        }
    }
    ASSERT_NEAR(std::ranges::count(unmatched, 255), MotionPicture::cells / 2.0,
                MotionPicture::cells / 3.0);

    learn::for_each_instruction_set([&] {
        MotionPicture::Plane mask{};
        mark_unmatched(picture, samples, {radius, chroma_radius}, 2, mask);
        EXPECT_TRUE(mask == unmatched);
        MotionPicture::Colours copy = samples[0];
        copy_marked(picture, unmatched, copy);
        EXPECT_TRUE(copy == mixed);
    });
}

}  // namespace
}  // namespace keyreel::segment
