#include "segment/shot_detector.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>
#include <vector>

#include "segment/scenes.hpp"

namespace keyreel::segment {
namespace {

using namespace test;
using Frames = std::vector<std::int64_t>;

/// An edit in the making.
struct Film {
    double rate = 25;
    std::vector<Thumbnail> frames;

    [[nodiscard]] double now() const { return frames.size() / rate; }

    Film& show(const Footage& shot, int count) { return blend(shot, shot, count); }

    /// `count` frames, all of them mixed.
    Film& blend(const Footage& from, const Footage& to, int count) {
        for (int i = 1; i <= count; ++i) {
            frames.push_back(&from == &to ? from(now())
                                          : mixed(from(now()), to(now()), i / (count + 1.0)));
        }
        return *this;
    }

    Film& filter(Thumbnail (*look)(const Thumbnail&)) {
        std::ranges::transform(frames, frames.begin(), look);
        return *this;
    }

    [[nodiscard]] std::vector<Boundary> boundaries() const {
        ShotDetector detector;
        for (std::int64_t i = 0; i < std::ssize(frames); ++i) {
            detector.push(i, i / rate, frames[i]);
        }
        return detector.finish();
    }

    /// The frames of all boundaries, which must be cuts.
    [[nodiscard]] Frames cuts() const {
        Frames found;
        for (const Boundary& boundary : boundaries()) {
            EXPECT_EQ(boundary.transition, Transition::cut) << "at " << boundary.frame;
            found.push_back(boundary.frame);
        }
        return found;
    }
};

/// The boundary is in the middle of a blend whose ends are within `slack` frames of `truth`.
void expect_blend(const Boundary& found, Transition kind, FrameRange truth, int slack) {
    EXPECT_EQ(found.transition, kind);
    const FrameRange blend = found.blend.value_or(FrameRange{});
    EXPECT_NEAR(blend.first, truth.first, slack);
    EXPECT_NEAR(blend.end, truth.end, slack);
    EXPECT_EQ(found.frame, (blend.first + blend.end) / 2);
}

void expect_one_blend(const Film& film, Transition kind, FrameRange truth, int slack) {
    const std::vector<Boundary> found = film.boundaries();
    ASSERT_EQ(found.size(), 1U);
    expect_blend(found[0], kind, truth, slack);
}

Footage black() { return still(plain(0)); }
Footage white() { return still(plain(255)); }

TEST(ShotDetector, TooFewFramesHaveNoBoundary) {
    EXPECT_EQ(Film().cuts(), Frames{});
    EXPECT_EQ(Film().show(pan(1), 1).cuts(), Frames{});
}

TEST(ShotDetector, CutsAroundShortShotsAreExactInAnyLookAndRate) {
    const std::array<Thumbnail (*)(const Thumbnail&), 4> looks{
        [](const Thumbnail& picture) { return picture; }, darkened, letterboxed, pillarboxed};
    std::mt19937 random(1);
    for (const double rate : {3, 25, 120}) {
        for (const auto look : looks) {
            Film film{.rate = rate};
            Frames truth;
            for (int shot = 0; shot < 8; ++shot) {
                if (shot > 0) {
                    truth.push_back(std::ssize(film.frames));
                }
                const unsigned seed = random();
                const double speed = random() % 12;
                const int frames = 2 + static_cast<int>(random() % 4);
                film.show(pan(seed, speed),
                          shot % 2 == 0 ? frames + static_cast<int>(rate / 2) : frames);
            }
            EXPECT_EQ(film.filter(look).cuts(), truth) << rate << " fps";
        }
    }
}

TEST(ShotDetector, FindsACutBetweenFastPans) {
    EXPECT_EQ(Film().show(pan(1, 200), 20).show(pan(2, -150), 20).cuts(), Frames{20});
}

TEST(ShotDetector, FindsARunOfTwoFrameStills) {
    Film film;
    for (const std::uint8_t level : {0, 250, 20, 220, 60}) {
        film.show(still(mixed(Scene(level).view(), plain(level), 0.4)), 2);
    }
    EXPECT_EQ(film.cuts(), (Frames{2, 4, 6, 8}));
}

TEST(ShotDetector, FindsAJumpCutThatKeepsHalfThePicture) {
    const auto with_subject = [](double skipped) -> Footage {
        return [set = Scene(1).view(), subject = pan(2), skipped](double seconds) {
            return patched(set, subject(seconds + skipped),
                           [](int x, int) { return x >= 16 && x < 48; });
        };
    };
    EXPECT_EQ(Film().show(with_subject(0), 20).show(with_subject(30), 20).cuts(), Frames{20});
}

TEST(ShotDetector, PlainColoursAreShots) {
    Film film;
    film.show(still(plain(76, 85, 255)), 20).show(still(plain(76, 200, 60)), 20);
    film.show(black(), 20).show(still(plain(29, 255, 107)), 20).show(white(), 20);
    EXPECT_EQ(film.cuts(), (Frames{20, 40, 60, 80}));
}

TEST(ShotDetector, ACutWithOneMixedFrameIsOneCut) {
    const Frames cuts = Film().show(pan(1), 20).blend(pan(1), pan(2), 1).show(pan(2), 20).cuts();
    EXPECT_TRUE(cuts == Frames{20} || cuts == Frames{21}) << testing::PrintToString(cuts);
}

TEST(ShotDetector, SlidesAreCutsWhenUnchangedFramesAreLeftOut) {
    ShotDetector detector;
    for (int slide = 0; slide < 4; ++slide) {
        detector.push(100 * slide, 4.0 * slide, Scene(slide).view());
    }
    EXPECT_EQ(detector.finish(), (std::vector<Boundary>{{100}, {200}, {300}}));
}

TEST(ShotDetector, FlashesAreNoBoundaries) {
    const std::vector<std::vector<double>> flashes{
        {1}, {0.5}, {1, 1, 1}, {0.9, 0.45, 0.2}, {0.5, 1, 0.5}, {1, 0, 0, 0.8, 0, 1, 0.5}};
    for (const Footage& shot : {pan(1, 30), still(plain(90, 80, 70))}) {
        for (const std::vector<double>& flash : flashes) {
            for (const int rows : {Thumbnail::height, Thumbnail::height / 2}) {
                Film film;
                film.show(shot, 25);
                for (std::size_t i = 0; i < flash.size(); ++i) {
                    Thumbnail& frame = film.frames[10 + i];
                    frame = patched(frame, mixed(frame, plain(255), flash[i]),
                                    [rows](int, int y) { return y < rows; });
                }
                EXPECT_EQ(film.cuts(), Frames{}) << testing::PrintToString(flash) << rows;
            }
        }
    }
}

TEST(ShotDetector, AFlashDoesNotHideTheNextCut) {
    Film film;
    film.show(pan(1), 20).show(white(), 1).show(pan(1), 2).show(pan(2), 20);
    EXPECT_EQ(film.cuts(), Frames{23});
}

TEST(ShotDetector, CameraMotionIsNoBoundary) {
    const Scene scene(1);
    std::mt19937 random(2);
    const Footage whip = [&](double t) {
        return scene.view(std::clamp(300 * (t - 1), 0.0, 150.0));
    };
    const Footage shake = [&](double t) {
        return t < 1 ? scene.view() : scene.view(random() % 9, random() % 9);
    };
    const Footage scroll = [&](double t) { return scene.view(0, 14 * std::floor(2 * t)); };
    const Footage on_threes = [&](double t) { return scene.view(12 * std::floor(t * 25 / 3)); };
    for (const Footage& shot : {whip, shake, scroll, on_threes}) {
        EXPECT_EQ(Film().show(shot, 60).cuts(), Frames{});
    }
}

TEST(ShotDetector, SomethingPassingCloseIsNoBoundary) {
    for (const double speed : {60, 300}) {
        const Footage shot = [set = Scene(1).view(), thing = Scene(2), speed](double t) {
            const double edge = speed * (t - 0.5);
            return patched(set, darkened(thing.view(-edge)),
                           [edge](int x, int) { return x < edge && x > edge - 55; });
        };
        EXPECT_EQ(Film().show(shot, 75).cuts(), Frames{}) << speed;
    }
}

TEST(ShotDetector, ExposureChangesAreNoBoundaries) {
    const Footage bright = pan(1, 10);
    const Footage dim = [&](double t) { return mixed(bright(t), plain(0), 0.6); };
    for (const int frames : {0, 5, 40}) {
        EXPECT_EQ(Film().show(bright, 20).blend(bright, dim, frames).show(dim, 20).cuts(),
                  Frames{});
    }
}

TEST(ShotDetector, FindsDissolvesOfEveryLengthBetweenMovingShots) {
    for (const auto& [rate, frames] :
         {std::pair{3, 5}, {25, 4}, {25, 13}, {25, 75}, {120, 4}, {120, 200}}) {
        SCOPED_TRACE(testing::Message() << frames << " frames at " << rate << " fps");
        const Footage a = pan(frames, 2);
        const Footage b = pan(frames + 1, -1);
        Film film{.rate = static_cast<double>(rate)};
        film.show(a, 30).blend(a, b, frames).show(b, 30);
        expect_one_blend(film, Transition::dissolve, {30, 30 + frames}, frames / 8);
        expect_one_blend(film.filter(pillarboxed), Transition::dissolve, {30, 30 + frames},
                         1 + (frames / 4));
    }
}

TEST(ShotDetector, FindsADissolveFromAFaintPictureOfTheSameLayout) {
    Thumbnail shading = plain(0);
    for (std::size_t i = 0; i < shading.luma.size(); ++i) {
        shading.luma[i] = i * 256 / shading.luma.size();
    }
    const Footage faint = still(mixed(plain(110), shading, 0.1));
    const Footage clear = still(mixed(Scene(1).view(), shading, 0.5));
    expect_one_blend(Film().show(faint, 20).blend(faint, clear, 6).show(clear, 20),
                     Transition::dissolve, {20, 26}, 0);
}

TEST(ShotDetector, FindsADissolveBetweenPlainColours) {
    const Footage red = still(plain(76, 85, 255));
    const Footage blue = still(plain(29, 255, 107));
    expect_one_blend(Film().show(red, 20).blend(red, blue, 15).show(blue, 20), Transition::dissolve,
                     {20, 35}, 0);
}

TEST(ShotDetector, AFadeOutAndInIsOneBoundary) {
    for (const std::uint8_t level : {0, 255}) {
        const Footage blank = still(plain(level));
        for (const auto& [ramp, hold] : {std::pair{4, 0}, {12, 1}, {40, 25}}) {
            SCOPED_TRACE(testing::Message() << "ramp " << ramp << ", hold " << hold);
            Film film;
            film.show(pan(1), 20).blend(pan(1), blank, ramp).show(blank, hold);
            film.blend(blank, pan(2), ramp).show(pan(2), 20);
            const FrameRange truth{20, 20 + (2 * ramp) + hold};
            expect_one_blend(film, Transition::fade, truth, 1);
            expect_one_blend(film.filter(letterboxed), Transition::fade, truth, 1);
        }
    }
}

TEST(ShotDetector, FadesThatOpenAndCloseTheVideoAreNoBoundaries) {
    for (const int hold : {0, 70}) {
        Film film;
        film.show(black(), hold).blend(black(), pan(1, 20), 20).show(pan(1, 20), 20);
        film.blend(pan(1, 20), black(), 20).show(black(), hold);
        EXPECT_EQ(film.cuts(), Frames{}) << hold;
    }
}

TEST(ShotDetector, ALongBlankIsAShotOfItsOwn) {
    Film film;
    film.show(pan(1), 20).blend(pan(1), black(), 10).show(black(), 200);
    film.blend(black(), pan(2), 10).show(pan(2), 20);
    const std::vector<Boundary> found = film.boundaries();
    ASSERT_EQ(found.size(), 2U);
    expect_blend(found[0], Transition::fade, {20, 30}, 1);
    expect_blend(found[1], Transition::fade, {230, 240}, 1);
}

TEST(ShotDetector, BoundariesAscendWithinTheVideoWhateverComes) {
    std::mt19937 random(3);
    const std::array pictures{plain(0), plain(255), Scene(1).view(), Scene(2).view(),
                              darkened(Scene(3).view())};
    std::size_t found = 0;
    for (const double longest_frame : {0.0, 0.05, 3.0}) {
        ShotDetector detector;
        Thumbnail picture;
        std::int64_t frame = 7;
        double seconds = 0;
        for (int change = 0; change < 60; ++change) {
            const Thumbnail& target = pictures[random() % pictures.size()];
            for (int left = 1 + static_cast<int>(random() % 6); left > 0; --left) {
                picture = mixed(picture, target, 1.0 / left);
                detector.push(frame, seconds, picture);
                frame += 1 + static_cast<int>(random() % 3);
                seconds += longest_frame * (random() % 11) / 10;
            }
        }
        std::int64_t previous = 7;
        for (const Boundary& boundary : detector.finish()) {
            const FrameRange blend =
                boundary.blend.value_or(FrameRange{boundary.frame, boundary.frame});
            EXPECT_EQ(blend.empty(), boundary.transition == Transition::cut);
            EXPECT_GT(blend.first, previous);
            EXPECT_LT(blend.end, frame);
            previous = blend.end;
            ++found;
        }
    }
    EXPECT_GT(found, 30U);
}

}  // namespace
}  // namespace keyreel::segment
