// The protocols that need no pictures, against their definitions and cases worked by hand.

#include <random>

#include "evaluate/judging.hpp"

namespace keyreel::evaluate {
namespace {

constexpr Protocol rank = Protocol::rank;
constexpr Protocol keyshot = Protocol::keyshot;
constexpr Protocol union_of_people = Protocol::union_of_people;
constexpr Protocol seconds = Protocol::seconds;

int sign(float value) { return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0); }

/// Tau-b and rho, pair by pair. A frame's signs against all others add up to its centred rank,
/// doubled.
std::vector<double> correlations(const Frames& x, const Frames& y) {
    struct Sums {
        double xy = 0, xx = 0, yy = 0;
        void add(int a, int b) {
            xy += a * b;
            xx += a * a;
            yy += b * b;
        }
        [[nodiscard]] double cosine() const { return xx == 0 ? 0 : xy / std::sqrt(xx * yy); }
    } pairs, ranks;
    for (std::size_t i = 0; i < x.size(); ++i) {
        int rank_x = 0;
        int rank_y = 0;
        for (std::size_t j = 0; j < x.size(); ++j) {
            pairs.add(sign(x[i] - x[j]), sign(y[i] - y[j]));
            rank_x += sign(x[i] - x[j]);
            rank_y += sign(y[i] - y[j]);
        }
        ranks.add(rank_x, rank_y);
    }
    return {pairs.cosine(), ranks.cosine()};
}

Frames random_runs(std::mt19937& random, std::size_t count) {
    const auto levels = 2 + (random() % 30);
    const auto run_length = 1 + (random() % 5);
    Frames frames(count);
    for (std::size_t i = 1; i < count; ++i) {
        const bool changes = random() % run_length == 0;
        frames[i] = changes ? static_cast<float>(random() % levels) : frames[i - 1];
    }
    return frames;
}

TEST(Rank, EqualsBruteForceWithRowsOnAnotherClock) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 300; ++trial) {
        Frames grades = random_runs(random, 2 + (random() % 60));
        grades.back() = 7;
        const Frames rows = random_runs(random, 1 + (random() % 80));
        const double step = 0.013 + (static_cast<double>(random() % 1000) / 7919);
        Frames at_middles(grades.size());
        for (std::size_t i = 0; i < grades.size(); ++i) {
            const auto row = static_cast<std::size_t>((static_cast<double>(i) + 0.5) * 0.04 / step);
            at_middles[i] = rows[std::min(row, rows.size() - 1)];
        }
        const auto video = labelled(LabelKind::grades, {grades}, 0.04);
        EXPECT_TRUE(are_near(score_rows(Judge(video, false, {}), rank, rows, step),
                             correlations(at_middles, grades)));
    }
}

TEST(Rank, LeavesOutPeopleWhoOrderNothing) {
    const Frames flat{2, 2, 2, 2};
    const Frames rising{1, 2, 3, 4};
    const auto video = labelled(LabelKind::grades, {rising, flat, {1, 2, 4, 3}});
    const Judge judge(video, false, {});
    EXPECT_TRUE(are_near(score_rows(judge, rank, rising), {5.0 / 6, 0.9}));
    EXPECT_TRUE(are_near(judge.score(rank, Baseline::people, 0), {2.0 / 3, 0.8}));
    EXPECT_TRUE(are_near(judge.score(rank, Baseline::keep_all, 0), {0, 0}));

    const auto undecided = labelled(LabelKind::grades, {flat});
    EXPECT_FALSE(score_rows(Judge(undecided, false, {}), rank, rising));
}

/// 40 frames, so that a summary has at most 6.
datasets::LabelledVideo segmented(LabelKind kind, const std::vector<Frames>& people) {
    auto video = labelled(kind, people);
    video.segments = {{0, 3}, {3, 6}, {6, 12}, {12, 33}, {33, 40}};
    return video;
}

TEST(Keyshot, TakesTheSegmentsWhoseMeansAddUpToTheMost) {
    const auto video =
        segmented(LabelKind::choices, {marked(40, {{0, 6}}), marked(40, {{3, 9}}), Frames(40)});
    Frames scores(40, 1);  // The last two segments score best, and don't fit.
    std::fill_n(scores.begin(), 12, 0.7F);
    std::fill_n(scores.begin(), 6, 0.4F);
    EXPECT_TRUE(are_near(score_rows(Judge(video, false, {}), keyshot, scores), {0.75}));
    EXPECT_TRUE(are_near(score_rows(Judge(video, true, {}), keyshot, scores), {1}));
    std::fill_n(scores.begin(), 6, 0.3F);
    EXPECT_TRUE(are_near(score_rows(Judge(video, true, {}), keyshot, scores), {0.5}));
    EXPECT_TRUE(are_near(Judge(video, true, {}).score(keyshot, Baseline::people, 0), {0.5}));
}

TEST(Keyshot, MakesSummariesOfGradesAndOfKeyFrames) {
    Frames grades(40, 1);
    std::fill_n(grades.begin() + 6, 6, 5);
    for (const auto& video : {segmented(LabelKind::grades, {grades}),
                              segmented(LabelKind::keyframes, {marked(40, {{7, 8}})})}) {
        const Judge judge(video, false, {});
        EXPECT_TRUE(are_near(score_rows(judge, keyshot, marked(40, {{6, 12}})), {1}));
        EXPECT_TRUE(are_near(score_rows(judge, keyshot, marked(40, {{0, 6}})), {0}));
    }
}

TEST(Keyshot, SegmentsStoredFeaturesAndIsOtherwiseAbsent) {
    auto video = labelled(LabelKind::choices, {marked(40, {{10, 16}})});
    EXPECT_FALSE(score_rows(Judge(video, false, {}), keyshot, Frames(40, 1)));
    video.features.emplace(every(2, 20));
    video.features->add("inside", marked(20, {{5, 8}}));
    video.features->add("outside", marked(20, {{0, 5}, {8, 20}}));
    EXPECT_TRUE(are_near(score_rows(Judge(video, false, {}), keyshot, Frames(40, 1)), {1}));
}

TEST(Keyshot, SaysNothingOfOneTakeUnlessItsSegmentIsStored) {
    auto video = labelled(LabelKind::choices, {marked(40, {{10, 16}}), marked(40, {{10, 16}})});
    video.features.emplace(every(2, 20));
    video.features->add("still", Frames(20, 1));
    EXPECT_FALSE(score_rows(Judge(video, false, {}), keyshot, Frames(40, 1)));
    EXPECT_FALSE(Judge(video, false, {}).score(keyshot, Baseline::people, 0));
    video.segments = {{0, 40}};
    EXPECT_TRUE(are_near(score_rows(Judge(video, false, {}), keyshot, Frames(40, 1)), {0}));
}

TEST(Union, IsOfEveryonesChoices) {
    const auto video = labelled(LabelKind::choices, {marked(10, {{0, 4}}), marked(10, {{2, 8}})});
    const Judge judge(video, false, {});
    EXPECT_TRUE(
        are_near(score_rows(judge, union_of_people, {0, 0, 0, 1, 1}, 2), {1. / 3, .5, .25}));
    EXPECT_TRUE(are_near(score_rows(judge, union_of_people, {0}), {0, 0, 0}));
    EXPECT_TRUE(are_near(judge.score(union_of_people, Baseline::keep_all, 0), {16. / 18, 0.8, 1}));
    EXPECT_TRUE(are_near(judge.score(union_of_people, Baseline::people, 0), {0.4, 5. / 12}));
    EXPECT_FALSE(judge.score(union_of_people, Baseline::majority, 0));
}

TEST(Union, OfGradesNeedsSegments) {
    auto video = segmented(LabelKind::grades, {Frames(40, 3)});
    EXPECT_FALSE(needs_looks(video, union_of_people) || needs_looks(video, Method::coding));
    EXPECT_TRUE(are_near(score_rows(Judge(video, false, {}), union_of_people, {1, 0}, 6), {1}));
    video.segments.clear();
    EXPECT_TRUE(needs_looks(video, union_of_people) && needs_looks(video, Method::coding));
    EXPECT_FALSE(score_rows(Judge(video, false, {}), union_of_people, {1, 0}, 6));
}

TEST(Seconds, AreInformativeWhenThreeInFiveChoseHalfOfThem) {
    const Frames most = marked(16, {{0, 6}, {8, 9}});  // Four frames a second.
    const Frames few = marked(16, {{12, 16}});
    const auto video = labelled(LabelKind::choices, {most, most, most, few, few}, 0.25);
    const Judge judge(video, false, {});
    EXPECT_TRUE(are_near(score_rows(judge, seconds, {1, 1, 0, 0}), {1}));
    EXPECT_TRUE(are_near(score_rows(judge, seconds, {1, 0, 0, 0}), {((2. / 3) + 0.8) / 2}));
    EXPECT_TRUE(are_near(judge.score(seconds, Baseline::majority, 0), {1. / 3}));
    // Without one of the three nothing is informative, so only the other two are scored.
    EXPECT_TRUE(are_near(judge.score(seconds, Baseline::people, 0), {0.2}));
}

TEST(Seconds, ArePooledByTheirCounts) {
    const auto brief = labelled(LabelKind::choices, {{1, 0}});
    const auto longer = labelled(LabelKind::choices, {{1, 1, 0, 0, 0, 0}});
    std::vector<std::vector<double>> videos;
    for (const Figures& figures :
         {score_rows(Judge(brief, false, {}), seconds, {1, 1}),
          score_rows(Judge(longer, false, {}), seconds, {1, 0, 1, 0, 0, 0})}) {
        videos.push_back(figures.value_or(std::vector<double>()));
    }
    // Informative: 2 right, of 4 chosen and 3 wanted. Others: 3 right, of 4 and 5.
    EXPECT_NEAR(pooled_macro_f1(videos), ((4. / 7) + (6. / 9)) / 2, 1e-12);
}

TEST(Seconds, AreWhatTheFusionMethodsClassifiersLearn) {
    const auto video = labelled(LabelKind::grades, {{5, 4, 1}, {5, 2, 1}});
    const Judge judge(video, false, {});
    const auto targets = [&](Learner learner, Fused features) {
        return judge.targets({.method = Method::fusion, .learner = learner, .fusion = {features}},
                             every(1, 4));
    };
    EXPECT_EQ(targets(Learner::knn, Fused::both), (Frames{1, 0, 0, 0}));
    const Frames graded{1, 0.5, 0, 0};
    EXPECT_EQ(targets(Learner::knn, Fused::context), graded);
    EXPECT_EQ(targets(Learner::ranker, Fused::both), graded);
    EXPECT_EQ(targets(Learner::lstm, Fused::deep), graded);
}

TEST(Seconds, AreInformativeOverAMeanGradeOfThree) {
    const auto video = labelled(LabelKind::grades, {{5, 4, 1, 1}, {2, 2, 1, 1}});
    EXPECT_TRUE(are_near(score_rows(Judge(video, false, {}), seconds, {1, 0, 0, 0}), {1}));
    const auto dull = labelled(LabelKind::grades, {{5, 4, 1, 1}, {1, 2, 1, 1}});
    EXPECT_FALSE(score_rows(Judge(dull, false, {}), seconds, {1, 0, 0, 0}));
}

TEST(Baselines, StandForChanceAndRepeatWithTheirSeed) {
    std::mt19937 random(2);
    Frames choices(3000);
    std::ranges::generate(choices, [&] { return random() % 10 < 3 ? 1 : 0; });
    const auto video = labelled(LabelKind::choices, {choices});
    const Judge judge(video, false, {});
    for (const Baseline baseline : {Baseline::random, Baseline::evenly_spaced}) {
        EXPECT_TRUE(are_near(judge.score(rank, baseline, 1), {0, 0}, 0.04));
        EXPECT_TRUE(are_near(judge.score(union_of_people, baseline, 1), {0.3, 0.3, 0.3}, 0.04));
        EXPECT_TRUE(are_near(judge.score(seconds, baseline, 1), {0.5}, 0.04));
    }
    EXPECT_EQ(judge.score(rank, Baseline::random, 1), judge.score(rank, Baseline::random, 1));
    EXPECT_NE(judge.score(rank, Baseline::random, 1), judge.score(rank, Baseline::random, 2));
}

TEST(Judge, GivesNamedFiniteFiguresOrNoneForAnyLabels) {
    std::mt19937 random(3);
    int given = 0;
    for (int trial = 0; trial < 150; ++trial) {
        const auto kind = static_cast<LabelKind>(trial % 3);
        const auto frames = 1 + static_cast<std::int64_t>(random() % 30);
        std::vector people(1 + (random() % 3), Frames(frames));
        for (Frames& person : people) {
            const auto levels = 1 + (random() % 2);
            for (float& label : person) label = static_cast<float>(random() % levels);
            for (float& label : person) label += kind == LabelKind::grades ? 3 : 0;
        }
        auto video = labelled(kind, people, trial % 2 == 0 ? 0.04 : 1.5);
        for (std::int64_t i = 0; trial % 5 != 0 && i < frames; ++i)
            video.segments.push_back({i, i + 1});
        const Judge judge(video, false, {});
        for (int choice = 0; choice < 5 * 5; ++choice) {
            const auto protocol = static_cast<Protocol>(choice / 5);
            const Figures figures = judge.score(protocol, static_cast<Baseline>(choice % 5), 0);
            if (!figures) continue;
            ++given;
            const std::size_t named = figure_names(protocol).size();
            ASSERT_EQ(figures->size(), named + (protocol == seconds ? 4 : 0));  // Its counts.
            EXPECT_TRUE(std::ranges::all_of(std::span(*figures).first(named),
                                            [](double x) { return std::abs(x) < 1.001; }));
        }
    }
    EXPECT_GT(given, 500);
}

TEST(Targets, OfOnePersonAreTheChoiceByTheTimeCovered) {
    const auto video = labelled(LabelKind::choices, {marked(40, {{7, 25}, {30, 40}})}, 0.1);
    for (const Method method : {Method::automatic, Method::coding}) {
        EXPECT_EQ(Judge(video, false, {}).targets({method}, every(1, 6)),
                  (Frames{0, 1, 1, 1, 0, 0}));
    }
}

TEST(Targets, ForAutoSpanZeroToOne) {
    const auto graded = labelled(LabelKind::grades, {{2, 2, 2, 4, 4, 4}, {1, 1, 1, 1, 3, 3}}, 0.5);
    EXPECT_EQ(Judge(graded, false, {}).targets({Method::automatic}, every(1, 3)),
              (Frames{0, .25, 1}));
    const auto chosen = labelled(LabelKind::choices, {{1, 1, 0}, {1, 0, 0}, {0, 0, 0}});
    const Judge judge(chosen, false, {});
    EXPECT_EQ(judge.targets({Method::automatic}, every(1, 3)), (Frames{1, 0.5, 0}));
    EXPECT_EQ(judge.targets({Method::coding}, every(1, 3)), (Frames{1, 1, 0}));
    EXPECT_EQ(judge.targets({Method::automatic}, {}), Frames{});
    const auto flat = labelled(LabelKind::grades, {{2, 2}});
    EXPECT_EQ(Judge(flat, false, {}).targets({Method::automatic}, every(1, 2)), (Frames{.25, .25}));
}

TEST(Targets, ForCodingAreTheHigherGradesWhereNoSegmentFits) {
    auto video = labelled(LabelKind::grades, {{1, 2, 4, 5}});
    video.segments = {{0, 4}};
    const Judge judge(video, false, {});
    EXPECT_EQ(judge.targets({Method::coding}, every(1, 4)), (Frames{0, 0, 1, 1}));
    EXPECT_FALSE(score_rows(judge, union_of_people, {0, 0, 1, 1}));
}

TEST(Targets, ForAutoAreTheStoredImportance) {
    auto video = labelled(LabelKind::choices, {{1, 0, 0}});
    video.labels.importance = {2, 4, 3};
    EXPECT_EQ(Judge(video, false, {}).targets({Method::automatic}, every(1, 3)),
              (Frames{0, 1, 0.5}));
}

TEST(Targets, ForCodingReachHalfASecondFromAnyonesKeyFrame) {
    const auto video = labelled(LabelKind::keyframes,
                                {marked(50, {{2, 3}, {48, 49}}), marked(50, {{20, 21}})}, 0.1);
    EXPECT_EQ(Judge(video, false, {}).targets({Method::coding}, every(0.1, 50)),
              marked(50, {{0, 8}, {15, 26}, {43, 50}}));
}

}  // namespace
}  // namespace keyreel::evaluate
