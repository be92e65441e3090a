#include "methods/fusion.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

namespace keyreel::methods {
namespace {

/// The paper's two steps, on a text of '.' and '#'.
std::string smoothed_plainly(const std::string& marks) {
    const std::string padded = ".." + marks + "..";
    std::string medians = ".";
    for (std::size_t second = 0; second < marks.size(); ++second) {
        std::string window = padded.substr(second, 5);
        std::ranges::sort(window);
        medians += window[2];
    }
    medians += '.';
    for (const std::string run : {".#.", ".##."}) {
        for (auto at = medians.find(run); at != std::string::npos; at = medians.find(run)) {
            medians.replace(at, run.size(), run.size(), '.');
        }
    }
    return medians.substr(1, marks.size());
}

std::string smoothed_marks(const std::string& marks) {
    std::vector<bool> chosen;
    for (const char mark : marks) chosen.push_back(mark == '#');
    std::string result;
    for (const bool kept : smooth_choice(chosen)) result += kept ? '#' : '.';
    return result;
}

TEST(FusionSmoothing, FillsShortGapsAndDropsShortRuns) {
    EXPECT_EQ(smoothed_marks("###..###....##....#.#.#...###"), "########..................###");
}

TEST(FusionSmoothing, EqualsThePlainStepsOnEveryChoiceOfUpToTwelveSeconds) {
    for (unsigned seconds = 0; seconds <= 12; ++seconds) {
        for (unsigned bits = 0; bits < 1U << seconds; ++bits) {
            std::string marks;
            for (unsigned at = 0; at < seconds; ++at) marks += (bits >> at & 1U) != 0 ? '#' : '.';
            ASSERT_EQ(smoothed_marks(marks), smoothed_plainly(marks)) << marks;
        }
    }
}

}  // namespace
}  // namespace keyreel::methods
