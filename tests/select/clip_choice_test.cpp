#include "select/clip_choice.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "select/score_track.hpp"

namespace keyreel::select {
namespace {

/// A made-up video. Its cuts and flaws are told only for the frames that are asked about.
struct Film {
    VideoIndex index;
    std::vector<double> importance;
    std::vector<Appearance> looks;
    Scrutiny truth;
    std::vector<FrameRange> shown;

    /// Frames last `ticks()` thousandths of a second.
    Film(double seconds, const std::function<int()>& ticks, int gop = 50) {
        index.base = {1, 1000};
        index.frame_ticks = {0};
        while (index.duration().seconds() < seconds) {
            index.frame_packet.push_back(0);
            index.frame_ticks.push_back(index.frame_ticks.back() + ticks());
        }
        for (std::int64_t first = 0; first < index.frame_count(); first += gop) {
            index.gops.push_back({.frames = {first, std::min(first + gop, index.frame_count())}});
        }
        importance.resize(static_cast<std::size_t>(std::ceil(index.duration().seconds())), 0.5);
        looks.resize(importance.size());
    }

    explicit Film(double seconds, int gop = 50) : Film(seconds, [] { return 40; }, gop) {}

    [[nodiscard]] Footage footage() const {
        return {index, {0, index.frame_count()}, importance, looks};
    }

    [[nodiscard]] Clips choose(Footage footage, double seconds) {
        return choose_clips(std::move(footage), {seconds, 0.04}, [&](auto ranges) {
            Scrutiny found;
            for (const FrameRange range : ranges) {
                shown.push_back(range);
                for (const std::int64_t cut : truth.cuts) {
                    if (cut > range.first && cut < range.end) found.cuts.push_back(cut);
                }
                for (const FrameRange flaw : truth.flaws) {
                    const FrameRange part{std::max(flaw.first, range.first),
                                          std::min(flaw.end, range.end)};
                    if (!part.empty()) found.flaws.push_back(part);
                }
            }
            return found;
        });
    }

    [[nodiscard]] Clips choose(double seconds) { return choose(footage(), seconds); }

    [[nodiscard]] double seconds(const Clips& clips) const {
        double total = 0;
        for (const FrameRange clip : clips) total += index.time(clip).seconds();
        return total;
    }

    void expect_length(const Clips& clips, double budget) const {
        EXPECT_LE(seconds(clips), budget + 0.04);
        EXPECT_GE(seconds(clips), budget - std::max(0.02 * budget, 0.5));
    }
};

class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}
    double between(double least, double most) {
        return std::uniform_real_distribution(least, most)(engine_);
    }
    int from(int least, int most) { return std::uniform_int_distribution(least, most)(engine_); }

    void edit(Film& film, int shortest_shot, int longest_shot) {
        for (double& score : film.importance) score = between(0, 1);
        for (std::int64_t cut = from(shortest_shot, longest_shot); cut < film.index.frame_count();
             cut += from(shortest_shot, longest_shot)) {
            film.truth.cuts.push_back(cut);
        }
    }

    Film film_of_long_shots(double seconds) {
        Film film(seconds);
        edit(film, 100, 300);
        return film;
    }

    /// From half a second to all of the video, with as many short budgets as long ones.
    double budget(double whole) {
        return from(0, 1) == 0 ? between(0.5, std::min(whole, 8.0)) : between(0.5, whole);
    }

private:
    std::mt19937 engine_;
};

void expect_in_order(const Clips& clips, FrameRange range) {
    ASSERT_FALSE(clips.empty());
    std::int64_t previous_end = range.first - 1;
    for (const FrameRange clip : clips) {
        EXPECT_GT(clip.first, previous_end);
        EXPECT_FALSE(clip.empty());
        previous_end = clip.end;
    }
    EXPECT_LE(previous_end, range.end);
}

/// An edge lies on a cut, or half a second from any in the clip.
void expect_no_glimpse(const Film& film, FrameRange clip) {
    const auto is_on_cut = [&](std::int64_t frame) {
        return frame == 0 || frame == film.index.frame_count() ||
               std::ranges::binary_search(film.truth.cuts, frame);
    };
    for (const std::int64_t cut : film.truth.cuts) {
        if (cut <= clip.first || cut >= clip.end) continue;
        EXPECT_TRUE(is_on_cut(clip.first) || film.index.time({clip.first, cut}).seconds() > 0.49);
        EXPECT_TRUE(is_on_cut(clip.end) || film.index.time({cut, clip.end}).seconds() > 0.49);
    }
}

TEST(ClipChoice, MeetsAnyBudgetWithoutAGlimpseAcrossAnUnknownCut) {
    for (unsigned seed = 0; seed < 150; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const bool is_variable = seed % 3 == 0;
        Film film(
            dice.between(4, 70), [&] { return is_variable ? dice.from(20, 90) : 40; },
            dice.from(1, 250));
        const bool is_rapid = seed % 4 == 0;
        dice.edit(film, is_rapid ? 4 : 10, is_rapid ? 20 : 300);
        const double budget = dice.budget(film.index.duration().seconds());

        const Clips clips = film.choose(budget);
        expect_in_order(clips, film.footage().range);
        film.expect_length(clips, budget);
        for (const FrameRange clip : clips) {
            expect_no_glimpse(film, clip);
            EXPECT_GE(film.index.time(clip).seconds(), std::min(1.5, budget / 2));
        }
    }
}

TEST(ClipChoice, KeepsAShortVideoWhole) {
    Film film(6);
    for (const double budget : {6.0, 7.0, 1e6}) {
        EXPECT_EQ(film.choose(budget), (Clips{{0, 150}}));
    }
    EXPECT_TRUE(film.shown.empty());
}

TEST(ClipChoice, StaysWithinTheRange) {
    Film film(60);
    Footage footage = film.footage();
    footage.range = {513, 1020};
    for (const double budget : {0.5, 3.0, 12.0, 20.0}) {
        const Clips clips = film.choose(footage, budget);
        expect_in_order(clips, footage.range);
        film.expect_length(clips, budget);
    }
}

TEST(ClipChoice, LooksAtLittleMoreThanItKeeps) {
    Film film(600);
    Dice(1).edit(film, 25, 300);
    film.expect_length(film.choose(90), 90);
    EXPECT_LT(film.seconds(film.shown), 1.5 * 90);
}

TEST(ClipChoice, SpreadsOverAnEvenTake) {
    Film film(600);
    std::int64_t previous_end = 0;
    for (const FrameRange clip : film.choose(60)) {
        EXPECT_LT(film.index.time({previous_end, clip.first}).seconds(), 130);
        previous_end = clip.end;
    }
    EXPECT_GT(film.index.seconds(previous_end), 470);
}

TEST(ClipChoice, SpreadsUnderSoundWithNoPause) {
    Film film(70);
    Footage footage = film.footage();
    footage.interruption = [](double) { return 1.0F; };
    const Clips clips = film.choose(footage, 10);
    EXPECT_GE(clips.size(), 3U);
    EXPECT_GT(film.index.time({clips.front().first, clips.back().end}).seconds(), 45);
}

TEST(ClipChoice, TakesWhatMattersBeforeItSpreads) {
    Film film(200);
    std::ranges::fill(film.importance, 0.2);
    std::fill(film.importance.begin() + 30, film.importance.begin() + 50, 0.9);
    for (const FrameRange clip : film.choose(14)) {
        EXPECT_GE(film.index.seconds(clip.first), 29.5);
        EXPECT_LE(film.index.seconds(clip.end), 50.5);
    }
}

TEST(ClipChoice, PrefersAnotherLookToARepeat) {
    Film film(100);
    Thumbnail picture;
    std::ranges::fill(film.looks, Appearance(picture));
    picture.luma.fill(200);
    for (std::size_t second = 60; second < 66; ++second) {
        film.looks[second] = Appearance(picture);
        film.importance[second] = 0.45;
    }
    EXPECT_EQ(
        std::ranges::count_if(film.choose(9), [](auto clip) { return clip.contains(62 * 25); }), 1);
}

TEST(ClipChoice, ShunsFlawsThatOnlyShowOnALook) {
    for (unsigned seed = 0; seed < 30; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        Film film = dice.film_of_long_shots(120);
        for (std::int64_t first = dice.from(0, 400); first < 2900; first += dice.from(400, 800)) {
            film.truth.flaws.push_back({first, first + dice.from(15, 75)});
        }
        const Clips clips = film.choose(18);
        film.expect_length(clips, 18);
        for (const FrameRange clip : clips) {
            for (const FrameRange flaw : film.truth.flaws) {
                EXPECT_LT(std::min(clip.end, flaw.end) - std::max(clip.first, flaw.first), 8);
            }
        }
    }
}

TEST(ClipChoice, CutsInPauses) {
    for (unsigned seed = 0; seed < 30; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        Film film = dice.film_of_long_shots(120);
        std::vector<double> pauses{0};
        while (pauses.back() < 120) pauses.push_back(pauses.back() + dice.between(1, 3));
        Footage footage = film.footage();
        footage.interruption = [&](double time) {
            return time - *(std::ranges::upper_bound(pauses, time) - 1) < 0.25 ? 0.0F : 1.0F;
        };
        const Clips clips = film.choose(footage, 18);
        film.expect_length(clips, 18);
        for (const FrameRange clip : clips) {
            EXPECT_EQ(footage.interruption(film.index.seconds(clip.first)), 0);
            EXPECT_EQ(footage.interruption(film.index.seconds(clip.end)), 0);
        }
    }
}

/// By trying every set of the stretches between `points`.
double least_miss(const Film& film, const std::vector<std::int64_t>& points, double budget) {
    double least = budget + film.index.duration().seconds();
    for (unsigned set = 1; set < 1U << (points.size() - 1); ++set) {
        double total = 0;
        for (std::size_t i = 0; i + 1 < points.size(); ++i) {
            if ((set >> i & 1U) != 0)
                total += film.index.time({points[i], points[i + 1]}).seconds();
        }
        least = std::min(least, std::abs(total - budget));
    }
    return least;
}

TEST(ClipChoice, ComesAsNearAsJointsAllow) {
    for (unsigned seed = 0; seed < 100; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        std::vector<std::int64_t> points{0};
        for (int count = dice.from(1, 11); count > 0; --count) {
            points.push_back(points.back() + (seed % 3 == 0 ? 250 : dice.from(40, 250)));
        }
        Film film((static_cast<double>(points.back()) - 0.5) / 25);
        for (double& score : film.importance) score = dice.between(0, 1);
        Footage footage = film.footage();
        footage.joints = {points, points};
        const double budget = dice.budget(film.index.duration().seconds());

        const Clips clips = film.choose(footage, budget);
        expect_in_order(clips, footage.range);
        for (const FrameRange clip : clips) {
            EXPECT_TRUE(std::ranges::binary_search(points, clip.first));
            EXPECT_TRUE(std::ranges::binary_search(points, clip.end));
        }
        EXPECT_LE(std::abs(film.seconds(clips) - budget),
                  std::max({least_miss(film, points, budget) + 0.01, 0.02 * budget, 0.5}));
    }
}

TEST(ClipChoice, EndsBeforeTheFramesThatLeadAnOpenGop) {
    Film film(100);
    Footage footage = film.footage();
    Joints joints;
    for (const Gop& gop : film.index.gops) {
        joints.starts.push_back(gop.frames.first);
        joints.ends.push_back(gop.frames.end - 3);
    }
    joints.ends.back() = film.index.frame_count();
    footage.joints = joints;
    for (const double budget : {2.0, 15.0, 50.0, 97.0}) {
        const Clips clips = film.choose(footage, budget);
        expect_in_order(clips, footage.range);
        EXPECT_NEAR(film.seconds(clips), budget, 1.0 + (0.01 * budget));
        for (const FrameRange clip : clips) {
            EXPECT_TRUE(std::ranges::binary_search(joints.starts, clip.first));
            EXPECT_TRUE(std::ranges::binary_search(joints.ends, clip.end));
        }
    }
}

TEST(ClipChoice, MeetsTheBudgetAmongFramesHeldForLong) {
    for (unsigned seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        Film film(90, [&] { return dice.from(0, 30) == 0 ? dice.from(500, 9000) : 40; });
        for (double& score : film.importance) score = dice.between(0, 1);
        const double budget = dice.budget(film.index.duration().seconds());
        const Clips clips = film.choose(budget);
        expect_in_order(clips, film.footage().range);
        film.expect_length(clips, budget);
    }
}

TEST(ClipChoice, KeepsOneFrameWhereAllOutlastTheBudget) {
    Film film(50, [] { return 10'000; });
    const Clips clips = film.choose(2);
    ASSERT_EQ(clips.size(), 1U);
    EXPECT_EQ(clips.front().size(), 1);
}

TEST(ClipChoice, DecisiveScoresWinOverSpreadAndPausesHoweverLittleTheyDiffer) {
    Dice dice(11);
    for (int round = 0; round < 40; ++round) {
        Film film = dice.film_of_long_shots(120);
        const double length = dice.from(20, 70);
        const double start = dice.from(1, 49);
        const auto is_wanted = [&](double time) { return time >= start && time < start + length; };
        const double lead = std::pow(10, dice.between(-3, -0.5));
        for (std::size_t second = 0; second < film.importance.size(); ++second) {
            film.importance[second] =
                0.3 + (lead * (dice.between(0, 0.5) + (is_wanted(second) ? 1 : 0)));
        }
        film.importance.front() = round % 2 == 0 ? 0 : 0.3;  // An outlier.
        film.importance = made_decisive(film.importance, 0.15);
        Footage footage = film.footage();
        footage.interruption = [&](double time) { return is_wanted(time) ? 1.0F : 0.0F; };

        const Clips clips = film.choose(footage, 18);
        film.expect_length(clips, 18);
        double wanted = 0;
        for (const FrameRange clip : clips) {
            for (std::int64_t frame = clip.first; frame < clip.end; ++frame) {
                if (is_wanted(film.index.seconds(frame))) wanted += 0.04;
            }
        }
        EXPECT_GT(wanted, 0.9 * 18) << "round " << round;
    }
}

TEST(ClipChoice, DecisiveScoresBringInNoFlaws) {
    Film film(100);
    std::fill_n(film.importance.begin() + 40, 20, 0.9);
    film.importance = made_decisive(film.importance, 0.15);
    film.truth.flaws = {{40 * 25, 60 * 25}};
    for (const FrameRange clip : film.choose(15)) {
        EXPECT_TRUE(clip.end <= 40 * 25 || clip.first >= 60 * 25);
    }
}

}  // namespace
}  // namespace keyreel::select
