#include "job/sections.hpp"

#include <gtest/gtest.h>

#include "output/summary_json.hpp"

namespace keyreel::job {
namespace {

using output::Json;

Json run_of(const std::string& section, const std::vector<std::string>& warnings) {
    const Summary summary{.warnings = warnings};
    Json json = output::to_json(summary);
    record_run(json, section, Json::object(), summary);
    return json;
}

TEST(Sections, AWarningStaysAsLongAsItsSection) {
    const Json both =
        merge(run_of("keyframes", {"too few", "damaged"}), run_of("shots", {"damaged"}));
    EXPECT_EQ(both["warnings"], Json::array({"too few", "damaged"}));
    EXPECT_EQ(with_notes_of(both, wanted_sections({.sections = {.shots = true}}))["warnings"],
              Json::array({"damaged"}));
    EXPECT_EQ(merge(both, run_of("keyframes", {}))["warnings"], Json::array({"damaged"}));
}

TEST(Sections, AMethodsOptionsAreRecordedForThatMethodAlone) {
    const auto recorded = [](Sections sections) {
        sections.skim.emplace();
        return wanted_sections({.sections = std::move(sections)})["skim"];
    };
    const FusionOptions deep{.features = Fused::deep};
    const MultiviewOptions path{.selector = Selector::euclidean};
    EXPECT_EQ(recorded({}).dump(), R"({"method":"auto","share":0.15,"copy":false})");
    EXPECT_EQ(recorded({.method = Method::fusion}),
              recorded({.method = Method::fusion, .fusion = FusionOptions{}}));
    EXPECT_NE(recorded({.method = Method::fusion}),
              recorded({.method = Method::fusion, .fusion = deep}));
    EXPECT_NE(recorded({.method = Method::multiview}),
              recorded({.method = Method::multiview, .multiview = path}));
}

}  // namespace
}  // namespace keyreel::job
