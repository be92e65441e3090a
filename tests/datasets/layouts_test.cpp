// The published layouts that are text and folders. tests/cli/test_datasets.py has the binary ones.

#include "datasets/set_folder.hpp"

namespace keyreel::datasets {
namespace {

class Layouts : public SetFolder {
protected:
    /// A line of TVSum's table with 100 scores: 5 for the frame `peak`, else 1.
    static std::string grades(const std::string& video, int peak) {
        std::string line = video + "\tVT\t";
        for (int frame = 0; frame < 100; ++frame) line += frame == peak ? "5," : "1,";
        line.back() = '\n';
        return line;
    }

    static double seconds_of(const LabelledVideo& video) {
        return video.labels.frame_seconds * video.labels.people.columns;
    }
};

TEST_F(Layouts, TvsumsTableTakesItsClockFromTheVideo) {
    write("data/ydata-tvsum50-anno.tsv", grades("zed", 3) + grades("zed", 7) + grades("-a_1", 0));
    write_video("video/zed.mp4", 4, 3);
    write("thumbnail/zed.jpg", "a still");
    for (const char* name :
         {"", "..", "data", "video", "thumbnail", "data/ydata-tvsum50-anno.tsv"}) {
        const Dataset dataset = read(name);
        EXPECT_EQ(dataset.layout, "TVSum");
        EXPECT_EQ(dataset.missing, Names{"-a_1"});
        EXPECT_EQ(dataset.warnings, Names{});
        const LabelledVideo& video = dataset.videos.at(1);
        EXPECT_EQ(video.aliases, Names{"video_1"});
        EXPECT_EQ(video.labels.kind, LabelKind::grades);
        EXPECT_EQ(video.labels.people.row(1)[7], 5);
        EXPECT_DOUBLE_EQ(seconds_of(video), 4);
    }
}

TEST_F(Layouts, TvsumsInfoTableTimesMissingVideosAndExposesWrongOnes) {
    write("data/anno.tsv", grades("cut", 0) + grades("gone", 0));
    write("data/info.tsv",
          "category\tvideo_id\ttitle\turl\tlength\nVT\tcut\t\"Best\" tyres\tu\t0:09\n"
          "VT\tgone\t\"Open quote\tu\t0:05\n");
    write_video("video/cut.mp4", 4);
    const Dataset dataset = read("data/info.tsv");
    EXPECT_DOUBLE_EQ(seconds_of(dataset.videos.at(0)), 9);
    EXPECT_DOUBLE_EQ(seconds_of(dataset.videos.at(1)), 5);
    EXPECT_EQ(dataset.warnings,
              Names{path("video/cut.mp4").string() + ": lasts 4.0 s, but its labels cover 9.0 s"});
}

TEST_F(Layouts, TvsumsTableNamesTheLineOfAFault) {
    for (const auto& [line, cause] : {
             std::pair{"a\tVT\t1,2,3", "line 2: 3 scores, but the first line of a has 100"},
             {"b\tVT\t1,6", "line 2: score 2 is '6', not a grade from 1 to 5"},
             {"b\tVT\t1,,2", "line 2: score 2 is ''"},
             {"b\tVT", "line 2: expected a video, its category and scores"},
         }) {
        write("anno.tsv", grades("a", 0) + line);
        EXPECT_TRUE(refuses([&] { return read(); }, cause));
    }
}

TEST_F(Layouts, KeyFramesCountFromOneAtTheVideosRate) {
    for (const char* picture :
         {"v21/user1/Frame1.jpeg", "v21/user1/Frame101.jpeg", "v21/user1/Frame21.jpeg",
          "v21/user1/Thumbs.db", "v21/user2/frame31.JPG", "v21/VSUMM1/Frame5.jpeg",
          "v22/user1/Frame91.jpeg"}) {
        write(std::string("UserSummary/") + picture, "a still");
    }
    write_video("clips/v21.mpg", 12);
    for (const char* name : {"", "UserSummary", "UserSummary/v21/user1", "clips"}) {
        const Dataset dataset = read(name);
        EXPECT_EQ(choices_in(dataset), "v21: 0-0.1 2-2.1 10-10.1 | 3-3.1; v22: 3-3.03333; ");
        EXPECT_EQ(dataset.missing, Names{"v22"});
        EXPECT_DOUBLE_EQ(seconds_of(dataset.videos.at(0)), 12);
        EXPECT_EQ(dataset.videos.at(0).labels.pictures.at(0).at(2).filename(), "Frame101.jpeg");
    }
    write("UserSummary/v22/user1/best.jpeg", "a still");
    EXPECT_TRUE(refuses([&] { return read(); }, "best.jpeg: the name must give the frame"));
}

TEST_F(Layouts, KeyFramesKeepTheirTimeInACopyWithFewerFrames) {
    write("UserSummary/v1/user1/Frame151.jpeg", "a still");
    write_video("database/v1.mp4", 8, 3);
    EXPECT_EQ(choices_in(read()), "v1: 5-5.03333; ");
    write_video("database/v1.mp4", 2, 3);
    EXPECT_EQ(read().warnings.size(), 1);
}

TEST_F(Layouts, SaysWhyAPathIsNoDataSet) {
    write_video("trip.mp4", 1);
    write("notes.mat", "text");
    EXPECT_TRUE(refuses([&] { return read(); }, "no labels found"));
    EXPECT_TRUE(refuses([&] { return read("absent"); }, "absent: No such file"));
    EXPECT_TRUE(refuses([&] { return read("trip.mp4"); }, "a video, not a data set"));
    EXPECT_TRUE(refuses([&] { return read("notes.mat"); }, "not an HDF5 or MATLAB file"));
}

}  // namespace
}  // namespace keyreel::datasets
