#include "segment/motion.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <utility>
#include <vector>

namespace keyreel::segment {
namespace {

/// A patterned yard, on which a test paints each moment.
class Yard {
public:
    Yard() {
        for (int at = 0; at < MotionPicture::cells; ++at) {
            const int x = at % MotionPicture::width;
            const int y = at / MotionPicture::width;
            const int tile = ((x / 9) + (y / 7)) % 2;
            empty_.colours[0][at] = 60 + (x / 3) + (35 * tile) + (random_() % 16);
            empty_.colours[1][at] = 115 + (y / 4);
            empty_.colours[2][at] = 124 + (8 * tile);
        }
        empty_.detail.fill(20);
    }

    /// Paints a box, as far as it is in view.
    void box(double left, int top, int width, int height, int luma = 230, int detail = 20) {
        const int first = static_cast<int>(std::floor(left));
        for (int y = top; y < top + height; ++y) {
            for (int x = std::max(first, 0); x < std::min(first + width, MotionPicture::width);
                 ++x) {
                picture_.colours[0][(y * MotionPicture::width) + x] = luma;
                picture_.detail[(y * MotionPicture::width) + x] = detail;
            }
        }
    }

    /// Changes each cell's brightness to `shine(brightness, column)`.
    void light(const auto& shine) {
        for (int at = 0; auto& luma : picture_.colours[0]) {
            luma = std::clamp<int>(shine(luma, at++ % MotionPicture::width), 0, 255);
        }
    }

    void drain_colour() {
        for (const int plane : {1, 2}) picture_.colours[plane].fill(128);
    }

    struct Reported {
        MotionEvent event;
        double at;  ///< When the tracker returned it.
    };

    /// The events, without leads, of a picture every `step` seconds, with some noise.
    std::vector<Reported> film(double seconds, const std::function<void(double)>& paint,
                               double step = 0.2) {
        EventTracker tracker({.least_size = least_size, .lead_in = {}, .lead_out = {}}, zone);
        std::vector<Reported> reported;
        for (int frame = 0; frame * step < seconds; ++frame) {
            picture_ = empty_;
            paint(frame * step);
            light([&](int luma, int) {
                return luma + static_cast<int>(random_() % ((2 * grain) + 1)) - grain;
            });
            for (const MotionEvent& event : tracker.add(picture_, frame * step, frame)) {
                reported.push_back({event, frame * step});
            }
        }
        for (const MotionEvent& event : tracker.finish(seconds))
            reported.push_back({event, seconds});
        return reported;
    }

    int grain = 3;  ///< The most that noise adds or takes.
    std::optional<double> least_size;
    MotionZone zone = [] {
        MotionZone all;
        all.fill(255);
        return all;
    }();

private:
    std::minstd_rand random_;
    MotionPicture empty_;
    MotionPicture picture_;
};

/// How far `time` is on the way from `from` to `to`: 0 to 1.
double way_gone(double time, double from, double to) {
    return std::clamp((time - from) / (to - from), 0.0, 1.0);
}

void expect_events(const std::vector<Yard::Reported>& found,
                   const std::vector<std::pair<double, double>>& expected, double slack = 0.45) {
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t number = 0; number < found.size(); ++number) {
        EXPECT_NEAR(found[number].event.start, expected[number].first, slack);
        EXPECT_NEAR(found[number].event.end, expected[number].second, slack);
    }
}

TEST(Motion, APasserIsReportedSoonAfterItLeavesAtAnyRate) {
    for (const double step : {0.06, 0.2, 0.5}) {
        Yard yard;
        const auto found = yard.film(
            5.5, [&](double time) { yard.box(-20 + (180 * way_gone(time, 1, 3)), 30, 20, 25); },
            step);
        expect_events(found, {{1, 3}}, std::max(step, 0.3));
        EXPECT_LE(found.at(0).at, found.at(0).event.end + 1.5 + step + 1e-9);
        EXPECT_NEAR(found.at(0).event.share, 20.0 * 25 / MotionPicture::cells, 0.002);
    }
}

TEST(Motion, TheBestFrameShowsTheObjectWholeAndSharp) {
    Yard yard;
    const auto found = yard.film(4, [&](double time) {
        // It shrinks as it goes, so it is largest where the edge still cuts it.
        const int side = static_cast<int>(44 - (3 * time));
        yard.box(-45 + (60 * time), 20, side, side, 230, std::abs(time - 2) < 0.1 ? 60 : 20);
    });
    ASSERT_EQ(found.size(), 1);
    EXPECT_EQ(found[0].event.best_frame, 10);
}

TEST(Motion, NoChangeOfLightIsAnEvent) {
    using Shine = std::function<double(double luma, int column, double time)>;
    const std::vector<Shine> lights{
        [](double luma, int, double time) { return luma * (1 - (0.2 * time)); },
        [](double luma, int, double time) { return time > 1 && time < 2 ? luma / 8 : luma; },
        [](double luma, int, double time) { return time > 1 && time < 1.3 ? luma + 110 : luma; },
        [](double luma, int, double time) { return time > 1 ? luma * luma / 150 : luma; },
        [](double luma, int column, double time) {
            return luma * (1 - (0.5 * std::exp(-std::pow((column + 60 - (80 * time)) / 40, 2))));
        },
        [](double luma, int column, double time) {
            return time > 1 && column > 110 ? 1.4 * luma : luma;
        },
    };
    for (const Shine& shine : lights) {
        Yard yard;
        const auto paint = [&](double time) {
            yard.light([&](int luma, int column) { return shine(luma, column, time); });
        };
        EXPECT_TRUE(yard.film(3, paint).empty()) << "light " << &shine - lights.data();
    }
}

TEST(Motion, AViewThatWasAllBlackOrWhiteFollowsTheLight) {
    for (const int blank : {0, 255}) {
        Yard yard;
        const auto paint = [&](double time) {
            yard.light(
                [&](int luma, int) { return std::lerp(blank, luma, way_gone(time, 1, 21)); });
            yard.box(-20 + (180 * way_gone(time, 22, 24)), 30, 20, 25);
        };
        expect_events(yard.film(26, paint, 0.4), {{22, 24}});
    }
}

TEST(Motion, AFaintPasserIsFoundInTheDark) {
    Yard yard;
    yard.grain = 1;
    const auto paint = [&](double time) {
        yard.drain_colour();
        yard.light([](int, int column) { return 14 + (column / 80); });
        yard.box(-20 + (180 * way_gone(time, 1, 3)), 30, 20, 25, 23);
    };
    expect_events(yard.film(4, paint), {{1, 3}});
}

TEST(Motion, NoiseIsNoEventThoughHeavyOrInPartOfThePicture) {
    for (const int noisy_columns : {MotionPicture::width, 60}) {
        const int most = noisy_columns == MotionPicture::width ? 21 : 16;
        Yard yard;
        std::minstd_rand random;
        const auto paint = [&](double time) {
            yard.box(-20 + (180 * way_gone(time, 3, 5)), 30, 20, 25, 250);
            yard.light([&](int luma, int column) {
                const int noise = static_cast<int>(random() % ((2 * most) + 1)) - most;
                return column < noisy_columns ? luma + noise : luma;
            });
        };
        expect_events(yard.film(7, paint), {{3, 5}});
    }
}

TEST(Motion, APasserIsFollowedThroughTheExposureThatItCauses) {
    Yard yard;
    const auto found = yard.film(6, [&](double time) {
        yard.box(-40 + (200 * way_gone(time, 1, 3)), 20, 40, 50);
        const double gain = 1 - (0.5 * way_gone(time, 1.3, 2)) + (0.5 * way_gone(time, 3, 5));
        yard.light([&](int luma, int) { return luma * gain; });
    });
    expect_events(found, {{1, 3}});
}

TEST(Motion, AnObjectInTheFirstPictureLeavesNoGhost) {
    Yard yard;
    const auto found =
        yard.film(6, [&](double time) { yard.box(60 + (100 * way_gone(time, 1, 2)), 30, 25, 20); });
    expect_events(found, {{1, 2}});
    EXPECT_LT(found.at(0).at, 4);
}

TEST(Motion, APauseIsPartOfItsEvent) {
    Yard yard;
    const auto paint = [&](double time) {
        yard.box(-10 + (80 * way_gone(time, 1, 3)) + (90 * way_gone(time, 23, 25)), 30, 10, 30);
    };
    expect_events(yard.film(27, paint, 0.5), {{1, 25}}, 0.55);
}

TEST(Motion, AParkedCarEndsItsEventThoughAnotherPassesIt) {
    Yard yard;
    const auto paint = [&](double time) {
        yard.box(-30 + (90 * way_gone(time, 1, 3)), 10, 30, 20);
        yard.box(-30 + (190 * way_gone(time, 10, 13)), 60, 30, 20, 20);
        yard.light([&](int luma, int) { return luma * (1 - (0.005 * time)); });
    };
    const auto found = yard.film(36, paint, 0.5);
    expect_events(found, {{1, 3}, {10, 13}}, 0.55);
    EXPECT_LE(found.at(1).at, 3 + longest_rest + 1);
}

TEST(Motion, TheLeastSizeAndTheZoneDecideWhatCounts) {
    const auto count = [](std::optional<double> least_size, int rows_watched) {
        Yard yard;
        yard.least_size = least_size;
        std::fill(yard.zone.begin() + (rows_watched * MotionPicture::width), yard.zone.end(), 0);
        return yard.film(2, [&](double time) { yard.box(-5 + (15 * time), 50, 4, 6); }).size();
    };
    EXPECT_EQ(count({}, MotionPicture::height), 1);
    EXPECT_EQ(count(0.003, MotionPicture::height), 0);
    EXPECT_EQ(count({}, 48), 0);
}

}  // namespace
}  // namespace keyreel::segment
