#include "output/summary_json.hpp"

#include <gtest/gtest.h>

#include <random>

#include "keyreel/error.hpp"
#include "keyreel/output.hpp"
#include "scratch_folder.hpp"

namespace keyreel::output {
namespace {

Summary example() {
    const auto at = [](std::int64_t frame) { return Time{frame, {1001, 24'000}}; };
    const std::vector<SourcePart> parts{
        {"/v/trip.mp4", "9-ab", {at(0), at(8)}, {0, 8}, "01:00:00:00"},
        {"/v/caf\xe9.mp4", "7-cd", {at(8), at(48)}, {8, 48}}};
    return {.source = {"/v/trip.mp4",
                       at(48),
                       640,
                       360,
                       48,
                       "h264",
                       "9-ab",
                       "2024-05-01T10:00:00Z",
                       {{1001, 24'000}, true},
                       "01:00:00:00",
                       2,
                       parts},
            .keyframes = {{{at(1), 1, 0.5, "keyframes/0001.jpg"}}},
            .shots = {{{{at(0), at(20)}, {0, 20}},
                       {{at(20), at(48)}, {20, 48}, Transition::dissolve, FrameRange{16, 24}}}},
            .importance = {{1, {0.25, 1}}},
            .skim = {{{{at(1), at(7)}}, true, 2, "skim.mp4", at(6)}},
            .decoded_frames = 7,
            .lost = {{at(30), at(31)}},
            .warnings = {"damaged"}};
}

/// The message with which a file holding `text` is refused.
std::string refusal(const std::string& text, std::uintmax_t size = 0) {
    const ScratchFolder scratch;
    const auto file = scratch.path() / "summary.json";
    create_file(file, text);
    if (size > 0) std::filesystem::resize_file(file, size);
    try {
        std::ignore = read_summary(file);
    } catch (const InputError& error) {
        return std::string(error.what()).substr(file.string().size() + 2);
    }
    return "accepted";
}

std::string refusal_with(const char* pointer, const Json& value) {
    Json json = to_json(example());
    json[Json::json_pointer(pointer)] = value;
    return refusal(json.dump());
}

TEST(SummaryJson, ReadsWhatItWrites) {
    const Json written = to_json(example());
    EXPECT_EQ(to_json(summary_from_json(Json::parse(written.dump()), "")), written);
    EXPECT_EQ(written["shots"][1].dump(),
              R"({"start":0.834166,"end":2.002,"start_frame":20,"end_frame":48,)"
              R"("transition":"dissolve","blend":{"start_frame":16,"end_frame":24}})");
    EXPECT_EQ(written["source"]["frame_rate"], "24000/1001");
    EXPECT_EQ(written["skim"].dump(),
              R"({"file":"skim.mp4","duration":0.25025,"copy":true,"audio_track":2,)"
              R"("clips":[{"start":0.041708,"end":0.291958}]})");
}

TEST(SummaryJson, KeepsAPathOfAnyBytes) {
    std::mt19937 random(2);
    for (int trial = 0; trial < 300; ++trial) {
        Summary summary = example();
        summary.source.path.resize(1 + (random() % 8));
        for (char& byte : summary.source.path) byte = static_cast<char>(1 + (random() % 255));
        summary.warnings = {summary.source.path};
        const Json stored = Json::parse(to_json(summary).dump());
        ASSERT_EQ(summary_from_json(stored, "").source.path, summary.source.path);
    }
}

TEST(SummaryJson, AnEditedPathOutranksItsBytes) {
    Summary summary = example();
    summary.source.path = "/v/caf\xe9.mp4";
    Json json = to_json(summary);
    json["source"]["path"] = "/v/moved.mp4";
    EXPECT_EQ(summary_from_json(json, "").source.path, "/v/moved.mp4");
}

TEST(SummaryJson, NamesTheWrongEntry) {
    EXPECT_EQ(refusal_with("/schema", 2), "schema must be 1 for this version of keyreel");
    EXPECT_EQ(refusal_with("/keyframes/0/frame", 1.5), "keyframes[0].frame must be a whole number");
    EXPECT_EQ(refusal_with("/shots/1/transition", "wipe"),
              "shots[1].transition must be cut, fade or dissolve");
    EXPECT_EQ(refusal_with("/shots/0", Json::object()), "shots[0] lacks \"transition\"");
    EXPECT_TRUE(refusal_with("/lost/0/end", -3).starts_with("lost[0].end must be a time"));
    EXPECT_TRUE(refusal_with("/skim/clips/0/end", "1,5").starts_with("skim.clips[0].end is wrong"));
    EXPECT_TRUE(refusal_with("/source/frame_rate", "25/0").starts_with("source.frame_rate must"));
    EXPECT_EQ(refusal(R"({"a": {"b": 1}, "b": ":",)"
                      "\n"
                      R"("a" : 2})"),
              R"(line 2: "a" is given twice)");
    EXPECT_EQ(refusal("[]"), "the summary must be an object");
    EXPECT_TRUE(refusal("{\n,").starts_with("not valid JSON: parse error at line 2"));
}

TEST(SummaryJson, RefusesWhatIsOverTheLimits) {
    const auto nested = [](int depth) {
        return Json::parse(std::string(depth, '[') + std::string(depth, ']'));
    };
    EXPECT_EQ(refusal_with("/extra", nested(63)), "accepted");
    EXPECT_EQ(refusal_with("/extra", nested(64)), "nested deeper than the limit of 64");
    EXPECT_EQ(refusal_with("/extra", "\"" + std::string(99, '[')), "accepted");
    EXPECT_EQ(refusal("{}", (512 << 20) + 1), "over the limit of 512 MB for JSON");
}

TEST(SummaryJson, ReadsWhatEditorsSave) {
    const std::string typed = "{\"a\": [1, \"\\\",]\",\r\n],}";
    std::string little_endian = "\xFF\xFE";
    std::string big_endian = "\xFE\xFF";
    for (const char letter : typed) {
        little_endian += {letter, '\0'};
        big_endian += {'\0', letter};
    }
    for (const std::string& bytes : {typed, "\xEF\xBB\xBF" + typed, little_endian, big_endian}) {
        const ScratchFolder scratch;
        create_file(scratch.path() / "a.json", bytes);
        EXPECT_EQ(read_json(scratch.path() / "a.json").dump(), R"({"a":[1,"\",]"]})");
    }
}

TEST(Printable, EscapesOnlyWhatATerminalWouldObey) {
    EXPECT_EQ(printable("旅行 é%d"), "旅行 é%d");
    EXPECT_EQ(printable("a\x1b[2J\n\xc2\x9b\xff"), R"(a\x1b[2J\x0a\xc2\x9b\xff)");
}

}  // namespace
}  // namespace keyreel::output
