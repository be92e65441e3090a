// Figures that others have published, or that follow from the published labels alone.

#include <fmt/format.h>
#include <map>
#include <sstream>

#include "corpus.hpp"
#include "evaluate/judging.hpp"
#include "evaluate/scorer.hpp"
#include "output/image_file.hpp"
#include "scratch_folder.hpp"

namespace keyreel::evaluate {
namespace {

namespace fs = std::filesystem;
using CheckValues = CorpusTest;

/// Every video must give figures.
Figures mean_of(const datasets::Dataset& dataset, Protocol protocol, Baseline baseline,
                std::uint64_t seed = 0) {
    MeanFigures mean;
    for (const datasets::LabelledVideo& video : dataset.videos) {
        const auto figures = Judge(video, dataset.best_person, {}).score(protocol, baseline, seed);
        EXPECT_TRUE(figures) << video.name;
        mean.add(figures);
    }
    return mean.get();
}

TEST_F(CheckValues, TvsumPeopleAgreeAsPublished) {
    const auto tvsum = datasets::read_dataset(corpus / "tvsum", {});
    ASSERT_EQ(tvsum.videos.size(), 50);
    EXPECT_TRUE(are_near(mean_of(tvsum, Protocol::rank, Baseline::people), {0.177, 0.204}, 5e-4));
}

TEST_F(CheckValues, SummeRewardsRandomScoresAtAnySeed) {
    const auto summe = datasets::read_dataset(corpus / "summe/summe_places365.h5", {});
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
        EXPECT_TRUE(
            are_near(mean_of(summe, Protocol::keyshot, Baseline::random, seed), {0.40}, 0.01));
    }
}

TEST_F(CheckValues, SummesFolderGivesTheFigureOfItsFeatureFile) {
    const auto summe = datasets::read_dataset(corpus / "summe", {});
    EXPECT_TRUE(are_near(mean_of(summe, Protocol::keyshot, Baseline::random), {0.40}, 0.01));
}

TEST_F(CheckValues, SummeRewardsKeepingEveryFrame) {
    for (const char* path : {"summe", "summe/summe_places365.h5"}) {
        const auto summe = datasets::read_dataset(corpus / path, {});
        EXPECT_TRUE(
            are_near(mean_of(summe, Protocol::union_of_people, Baseline::keep_all), {0.772}, 5e-4));
    }
}

/// The pictures "FrameN.jpeg" of a folder, in time order.
std::vector<fs::path> pictures_in(const fs::path& folder) {
    std::vector<fs::path> files{fs::directory_iterator(folder), {}};
    std::ranges::sort(files, {}, [](const fs::path& file) {
        return std::stoi(file.stem().string().substr(std::string_view("Frame").size()));
    });
    return files;
}

/// CUSa and CUSe as the authors' program prints them, with `prefix` before each name.
std::string printed(const Figures& figures, std::string_view prefix = "") {
    const auto text = [&](std::size_t i) {
        std::string number = fmt::format("{:.2f}", figures.value_or(std::vector<double>{}).at(i));
        if (number.ends_with('0')) number.pop_back();
        return number;
    };
    return fmt::format("{0}CUSa = {1}{3} {0}CUSe = {2}", prefix, text(1), text(2),
                       prefix.empty() ? "" : ",");
}

/// Scores the pictures of `approach` against each of five people, and then against all. They go
/// the way that a method's key frames do: as times in a coded video.
std::vector<Figures> score_pictures(const fs::path& folder, const std::string& approach) {
    std::vector<Image> slides;
    for (const fs::path& file : pictures_in(folder / approach)) {
        slides.push_back(output::decode_jpeg(read_file(file)));
    }
    const ScratchFolder scratch;
    write_slides(scratch.path() / "slides.mp4", slides, 1);
    const auto looks = measure_looks(scratch.path() / "slides.mp4", LabelKind::keyframes, {});
    const auto against = [&](int first, int last) {
        auto video = labelled(LabelKind::keyframes, std::vector(last - first + 1, Frames(1)));
        for (int person = first; person <= last; ++person) {
            video.labels.pictures.push_back(pictures_in(folder / fmt::format("user{}", person)));
        }
        return Judge(video, false, looks)
            .score(Protocol::cus, {.keyframes = every(0.1, slides.size())});
    };
    return {against(1, 1), against(2, 2), against(3, 3),
            against(4, 4), against(5, 5), against(1, 5)};
}

TEST_F(CheckValues, CusGivesEveryLineOfItsAuthorsExample) {
    std::vector<std::string> lines;
    std::map<int, MeanFigures> means;
    for (const char* video : {"video1", "video2"}) {
        for (const int approach : {1, 2}) {
            const auto figures =
                score_pictures(corpus / "cus" / video, fmt::format("VSUMM{}", approach));
            for (int person = 0; person < 5; ++person) {
                lines.push_back(fmt::format("UserSummary{}_Approach{} -> {}", person + 1, approach,
                                            printed(figures[person])));
            }
            lines.push_back(fmt::format("Approach{} -> {}", approach, printed(figures.back())));
            means[approach].add(figures.back());
        }
    }
    for (const auto& [approach, mean] : means) {
        lines.push_back(
            fmt::format("Approach{0}: VSUMM{0} -> {1}", approach, printed(mean.get(), "Mean of ")));
    }

    std::vector<std::string> expected;
    std::istringstream output(read_file(corpus / "cus/output.txt"));
    for (std::string line; std::getline(output, line);) {
        std::erase(line, '\r');
        if (line.find("->") != std::string::npos) expected.push_back(line);
    }
    EXPECT_EQ(lines, expected);
}

}  // namespace
}  // namespace keyreel::evaluate
