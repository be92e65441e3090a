#include <algorithm>
#include <array>
#include <random>

#include "datasets/set_folder.hpp"
#include "folders/ledger.hpp"

namespace keyreel::datasets {
namespace {

class ClipsCsv : public SetFolder {
protected:
    void SetUp() override { write_video("café.mp4", 100); }

    [[nodiscard]] std::string choices(const std::string& text) const {
        write("labels.csv", text);
        return choices_in(read());
    }

    [[nodiscard]] auto is_refused(const std::string& text, std::string_view cause) const {
        return refuses([&] { return choices(text); }, cause);
    }

    const std::string header = "video,user,start,end\n";
};

TEST_F(ClipsCsv, GivesTheSameLabelsHoweverItIsSaved) {
    for (const char* text : {
             "video,user,start,end\r\n\"café.mp4\",\"ann\",10,83.5\r\n\"café.mp4\",\"bo\",0,2\r\n",
             "\xEF\xBB\xBFvideo;user;start;end\rcafé.mp4;ann;10;83,5\rcafé.mp4;bo;0;2",
             "sep=;\nVideo;User;Start;End\ncaf\xE9.mp4;ann;0:00:10;0:01:23,5\ncaf\xE9.mp4;bo;0;2\n",
             "END \t Start "
             "(s)\tnote\tUSER\tVideo\n1:23.5\t0:10\t\"a\n\"\"b\"\tAnn\tCAFÉ\n2\t0\t\tbo\tcafé",
             "My "
             "clips,,,\n,,,\n\nvideo,user,start,end,\n,,,\ncafé,bo,0,2,seen\ncafé,ann,10,\"83,"
             "5\"\n,,,",
             "video, user, start, end\n cafe\u0301.MP4 , \"ann\", 10 s, "
             "1m23.5s\nC:\\v\\café.mp4,bo,0,2\n",
             "video,user,start,end\ncafé,ann,10,50\ncafé,bo,0,2\n\uFEFFvideo,user,start,end\n"
             "café,ANN,40,83.5\ncafé,bo,0,2\nchecked twice\n",
         }) {
        EXPECT_EQ(choices(text), "café.mp4: 10-83.5 | 0-2; ") << text;
    }
}

TEST_F(ClipsCsv, TakesANoBreakSpaceForASpace) {
    write_video("my trip.mp4", 5);
    EXPECT_EQ(choices(header + "my\u00A0trip,a b,1,2\u00A0\nmy trip,a\u00A0b,3,4"),
              "my trip.mp4: 1-2 3-4; ");
}

TEST_F(ClipsCsv, ReadsUtf16AndNeedsNoUser) {
    const std::u16string text = u"\uFEFFvideo\tstart\tend\r\ncafé\t1,5\t3\r\n";
    EXPECT_EQ(choices({reinterpret_cast<const char*>(text.data()), text.size() * 2}),
              "café.mp4: 1.5-3; ");
}

TEST_F(ClipsCsv, RandomClipsInRandomFormsMarkExactlyTheirFrames) {
    std::mt19937 random(4);
    for (int round = 0; round < 40; ++round) {
        const char separator = ",;\t"[random() % 3];
        const char mark = ".,"[random() % 2];
        const auto time = [&](std::size_t tenths) {
            return random() % 2 == 0 ? fmt::format("\"{}{}{}\"", tenths / 10, mark, tenths % 10)
                                     : fmt::format("\"{}:{:02}{}{}\"", tenths / 600,
                                                   tenths / 10 % 60, mark, tenths % 10);
        };
        std::array order{0, 1, 2};
        std::ranges::shuffle(order, random);
        const auto line = [&](const std::array<std::string, 3>& cells) {
            return cells[order[0]] + separator + cells[order[1]] + separator + cells[order[2]] +
                   '\n';
        };
        std::string text = line({"video", "start", "end"});
        std::vector<float> expected(1000);
        for (int clip = 0; clip < 6; ++clip) {
            const std::size_t first = random() % 950;
            const std::size_t end = first + 1 + (random() % 50);
            std::fill(expected.begin() + first, expected.begin() + end, 1);
            text += line({"café", time(first), time(end)});
        }
        write("labels.csv", text);
        ASSERT_EQ(read().videos.at(0).labels.people.values, expected) << text;
    }
}

TEST_F(ClipsCsv, NamesTheLineOfAFault) {
    for (const auto& [row, cause] : {
             std::pair{"café,a,5,4", "line 4: the end (4) must come after the start (5)"},
             {"café,a,5,102", "line 4: 5 to 102 goes beyond the end of café, which lasts 1:40.000"},
             {"café,a,100,100.5", "line 4: 100 to 100.5 goes beyond"},
             {"café,a,-1,4", "line 4: the start '-1' is not a time"},
             {"café,a,1,nan", "line 4: the end 'nan' is not a time"},
             {"café,a,1,1:75", "line 4: the end '1:75' is not a time"},
             {"café,a,1,", "line 4: the end is missing"},
             {",a,1,2", "line 4: the video is missing"},
             {"café,,1,2", "line 4: the user is missing"},
             {"café,a,1,5,7,5", "line 4: the header has 4 cells, and this line has 6"},
             {"café;a;1;2", "line 4: the header has 4 cells, and this line has 1"},
             {"café;a;1,5;2", "line 4: the start is missing"},
             {"\"café,a,1,2\ncafé,a,3,4", "line 4: a quote is never closed"},
         }) {
        EXPECT_TRUE(is_refused(header + "café,\"a\nb\",1,2\n" + row, cause));
    }
    EXPECT_TRUE(
        is_refused("Clips\nvideo,start\ncafé,1\n", "line 2: the header has no column 'end'"));
    EXPECT_TRUE(is_refused("video,start,end,End\ncafé,1,2,3\n", "the header has 'End' twice"));
    EXPECT_TRUE(is_refused("café,a,1,2\n", "line 1: there is no header"));
    EXPECT_TRUE(is_refused(header, "has a header, but no clips"));
    EXPECT_TRUE(is_refused(header + "other.mp4,a,1,2\n", "line 2: other.mp4 is not under"));
}

TEST_F(ClipsCsv, TakesThreeDigitsForDecimalsOnlyWhereNothingElseFits) {
    write_video("long.mp4", 1600, 1);
    const std::string semicolons = "video;start;end\n";
    EXPECT_TRUE(is_refused(semicolons + "long;1;1.500", "line 2: the end '1.500' could be"));
    EXPECT_TRUE(is_refused(header + "long,a,0.5,\"1,500\"", "line 2: the end '1,500' could be"));
    EXPECT_EQ(choices(header + "long,a,1,1.500"), "long.mp4: 1-1.5; ");
    EXPECT_EQ(choices(semicolons + "long;0,5;1,500"), "long.mp4: 0.5-1.5; ");
    EXPECT_EQ(choices(semicolons + "café;1;1,500"), "café.mp4: 1-1.5; ");
    EXPECT_EQ(choices(semicolons + "long;1 400;1.500,5"), "long.mp4: 1400-1500.5; ");
}

TEST_F(ClipsCsv, KeepsATinyClipAndARoundedEnd) {
    EXPECT_EQ(choices(header + "café,a,1,1.001\ncafé,a,99,100.9"), "café.mp4: 1-1.1 99-100; ");
}

TEST_F(ClipsCsv, GathersEveryLabelFileAndNoOther) {
    write_video("day 2/=sum.mov", 5);
    write_video("unlabelled.mp4", 5);
    write("broken.mp4", "not a video");
    write("café.jpg", "a still");
    write("café.labels.csv", header + "café.mp4,me,1,2\n");
    write("café.labels (1).csv", header + "café.mp4,me,1,2\ncafé.mp4,me,5,6\ngone.mp4,me,1,2\n");
    write("more/Mine.CSV", header + "\"'=sum.mov\",\"'@bo\",1,3\n=sum,@bo,4,5\nbroken,me,1,2\n");
    write("summary.csv", "video,kind,number,start,end,start_frame\ncafé.mp4,shot,1,0,50,0\n");
    write("features.csv", "time,motion\n0,1\n");
    const Dataset dataset = read();
    EXPECT_EQ(choices_in(dataset), "café.mp4: 1-2 5-6; day 2/=sum.mov: 1-3 4-5; ");
    EXPECT_EQ(dataset.missing, Names{"gone.mp4"});
    EXPECT_EQ(dataset.left_out, (Names{"gone.mp4", "broken.mp4"}));
    EXPECT_TRUE(dataset.errors.at(0).starts_with(path("broken.mp4").string() + ": "));
    EXPECT_EQ(dataset.warnings, Names{});
    EXPECT_EQ(choices_in(read("café.labels.csv")), "café.mp4: 1-2; ");
    EXPECT_TRUE(refuses([&] { return read("summary.csv"); }, "an export, not labels"));
}

TEST_F(ClipsCsv, TellsNamesakesApartOrSaysThatItCannot) {
    write_video("a/trip.mp4", 5);
    write_video("b/trip.mp4", 5);
    EXPECT_TRUE(
        is_refused(header + "trip,a,1,2", "line 2: 'trip' could be a/trip.mp4 or b/trip.mp4"));
    write("b/labels.csv", header + "trip.mp4,a,3,4");
    EXPECT_EQ(choices(header + "A\\trip,a,1,2\nc/trip.mp4,a,0,1"),
              "a/trip.mp4: 1-2; b/trip.mp4: 3-4; ");
    EXPECT_EQ(read().missing, Names{"c/trip.mp4"});
}

TEST_F(ClipsCsv, FindsTheOnlyProxyOfAnOriginal) {
    write_video("day1/v3.mp4", 5);
    for (const char* name : {"v3.mov", "D:\\card\\v3.mp4", "/Volumes/card/V3.MOV", "day1/v3.mov"}) {
        EXPECT_EQ(choices(header + name + ",a,1,2"), "day1/v3.mp4: 1-2; ") << name;
    }
    write_video("day1/v3.mkv", 5);
    EXPECT_TRUE(is_refused(header + "v3.mov,a,1,2", "'v3.mov' could be day1/v3.m"));
    EXPECT_EQ(choices(header + "D:\\card\\v3.mkv,a,1,2"), "day1/v3.mkv: 1-2; ");
}

TEST_F(ClipsCsv, NeverJoinsVideosThatTheLabelsTellApart) {
    write_video("day1/v3.mp4", 5);
    EXPECT_EQ(choices(header + "day1/v3.mp4,a,1,2\nday2/v3.mp4,a,3,4"), "day1/v3.mp4: 1-2; ");
    EXPECT_EQ(read().missing, Names{"day2/v3.mp4"});
}

TEST_F(ClipsCsv, TakesInAndOutAndSpeaksOfOtherTablesOfVideos) {
    write("mine.csv", "Takes\nvideo;user;first;last\ncafé;a;1;2\n");
    write("other.csv", "video,time,score\ncafé,0,1\n");
    const std::string fault = "mine.csv: line 2: the header has no column 'end'";
    EXPECT_TRUE(refuses([&] { return read(); }, fault));
    write("takes.csv", "video,user,In,Out\ncafé,a,3,4\n");
    const Dataset dataset = read();
    EXPECT_EQ(choices_in(dataset), "café.mp4: 3-4; ");
    ASSERT_EQ(dataset.warnings.size(), 1);
    EXPECT_TRUE(dataset.warnings.front().starts_with(path(fault).string()));
}

TEST_F(ClipsCsv, RowsWithoutAUserAreNeverAnotherPerson) {
    write_video("trip.mp4", 5);
    write("more.csv", "video,start,end\ntrip,3,4\n");
    EXPECT_EQ(choices(header + "café,ann,1,2"), "café.mp4: 1-2; trip.mp4: 3-4; ");
    for (const char* rows : {"trip,ann,1,2", "café,ann,1,2\ncafé,bo,1,2"}) {
        EXPECT_TRUE(is_refused(
            header + rows, "more.csv: line 2: the user is missing, though labels.csv names one"));
    }
}

TEST_F(ClipsCsv, NeverTakesASkimForItsNamesake) {
    write_video("mine/skim.mp4", 5);
    write_video("summaries/café/skim.mp4", 2);
    create_folder(path("summaries/café") / private_folder);
    Ledger ledger(path("summaries/café"));
    ledger.files["skim.mp4"] = {file_digest(path("summaries/café/skim.mp4"))};
    ledger.save();
    EXPECT_EQ(choices(header + "skim.mp4,a,1,4"), "mine/skim.mp4: 1-4; ");
}

TEST_F(ClipsCsv, FindsVideosBesideTheFolderOfLabels) {
    write_video("videos/trip.mp4", 5);
    write("labels/one.csv", header + "trip.mp4,a,1,2");
    for (const char* name : {"", "labels", "videos/", "labels/one.csv", "videos/../labels/."}) {
        EXPECT_EQ(choices_in(read(name)), "videos/trip.mp4: 1-2; ") << name;
    }
}

TEST_F(ClipsCsv, LooksAboveAFolderOfVideosButNotAllAround) {
    write_video("Videos/trip.mp4", 5);
    write("Downloads/trip.labels.csv", header + "trip.mp4,a,3,4");
    EXPECT_TRUE(refuses([&] { return read("Videos"); }, "no labels found"));
    write("mine.csv", header + "trip.mp4,a,1,2");
    EXPECT_EQ(choices_in(read("Videos")), "Videos/trip.mp4: 1-2; ");
}

TEST_F(ClipsCsv, RowsWithoutAHeaderAreNotTakenForGrades) {
    write("mine.tsv", "café\tann\t1,5\t3\n");
    EXPECT_TRUE(refuses([&] { return read("mine.tsv"); }, "there is no header"));
}

TEST_F(ClipsCsv, RefusesAHugeFileUnread) {
    write("labels.csv", header);
    std::filesystem::resize_file(path("labels.csv"), std::size_t{513} << 20);
    EXPECT_TRUE(refuses([&] { return read(); }, "over the limit of 512 MB"));
}

TEST_F(ClipsCsv, AnswersARequestToStop) {
    write("labels.csv", header + "café,a,1,2");
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW((void)read_dataset(path(), {.stop = stop.get_token()}), Cancelled);
}

}  // namespace
}  // namespace keyreel::datasets
