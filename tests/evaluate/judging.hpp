#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <vector>

#include "evaluate/protocols.hpp"
#include "media/video_writer.hpp"

namespace keyreel::evaluate {

using datasets::LabelKind;
using Frames = std::vector<float>;

inline datasets::LabelledVideo labelled(LabelKind kind, const std::vector<Frames>& people,
                                        double frame_seconds = 1) {
    datasets::LabelledVideo video{.name = "film", .labels = {kind, frame_seconds}};
    video.labels.people = Matrix(people.size(), people.front().size());
    for (std::size_t person = 0; person < people.size(); ++person) {
        std::ranges::copy(people[person], video.labels.people.row(person).begin());
    }
    return video;
}

/// `count` frames, of which those in `ranges` are 1.
inline Frames marked(std::size_t count, const std::vector<FrameRange>& ranges) {
    Frames frames(count);
    for (const auto [first, end] : ranges) std::fill(&frames[first], frames.data() + end, 1);
    return frames;
}

inline std::vector<double> every(double step, std::size_t count) {
    std::vector<double> times(count);
    for (std::size_t i = 0; i < count; ++i) times[i] = step * static_cast<double>(i);
    return times;
}

/// Scores rows of `step` seconds, of which those from 0.5 up are chosen.
inline Figures score_rows(const Judge& judge, Protocol protocol, const Frames& values,
                          double step = 1) {
    const std::vector<double> times = every(step, values.size());
    Prediction prediction{.times = times, .scores = {values}};
    for (const float value : values) prediction.scores.chosen.push_back(value >= 0.5F);
    return judge.score(protocol, prediction);
}

/// Checks as many of the figures as are expected.
inline testing::AssertionResult are_near(const Figures& figures,
                                         const std::vector<double>& expected,
                                         double tolerance = 1e-12) {
    if (!figures) return testing::AssertionFailure() << "there are no figures";
    for (std::size_t i = 0; i < expected.size(); ++i) {
        if (std::abs(figures->at(i) - expected[i]) <= tolerance) continue;
        return testing::AssertionFailure() << testing::PrintToString(*figures) << " are not "
                                           << testing::PrintToString(expected);
    }
    return testing::AssertionSuccess();
}

/// Writes a video that shows each of `pictures` for `frames_each` tenths of a second.
inline void write_slides(const std::filesystem::path& file, const std::vector<Image>& pictures,
                         int frames_each) {
    media::VideoWriter writer(file, pictures.front().width, pictures.front().height, {1, 10});
    for (const Image& picture : pictures) {
        for (int frame = 0; frame < frames_each; ++frame) writer.add(picture);
    }
    writer.finish();
}

}  // namespace keyreel::evaluate
