#include "keyreel/feature_file.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <bit>
#include <cmath>
#include <csignal>
#include <random>

#include "keyreel/error.hpp"
#include "scratch_folder.hpp"

namespace keyreel {
namespace {

namespace fs = std::filesystem;

/// Any finite floats, from the tenth hour on.
FeatureTable random_table(std::size_t rows) {
    std::mt19937 random(1);
    std::vector<double> times;
    std::vector<float> values;
    while (values.size() < rows) {
        const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
        if (!std::isfinite(value)) continue;
        times.push_back(36'000 + (values.size() / 29.97));
        values.push_back(value);
    }
    FeatureTable table(times);
    table.add("x", values);
    return table;
}

TEST(FeatureFile, CsvHasShortNumbersAndNamesThatStayText) {
    const ScratchFolder folder;
    FeatureTable table({0, 0.04});
    table.add("motion", {0.1F, 3});
    table.add("=a,b", {-1e-7F, 0});
    write_features(table, folder.path() / "new/t.CSV", false);
    EXPECT_EQ(read_file(folder.path() / "new/t.CSV"),
              "time,motion,\"'=a,b\"\n0,0.1,-1e-07\n0.04,3,0\n");
}

TEST(FeatureFile, CsvReadsBackExactly) {
    const ScratchFolder folder;
    const FeatureTable table = random_table(20'000);
    write_features(table, folder.path() / "t.csv", false);
    std::string text = read_file(folder.path() / "t.csv");
    char* next = &text[text.find('\n')];
    for (std::size_t row = 0; row < table.rows(); ++row) {
        ASSERT_EQ(std::strtod(next, &next), table.times()[row]);
        ASSERT_EQ(std::strtof(next + 1, &next), table["x"][row]);
    }
    EXPECT_STREQ(next, "\n");
}

TEST(FeatureFile, RefusesADestinationBeforeTheWork) {
    const ScratchFolder folder;
    const fs::path file = folder.path() / "t.npy";
    create_file(file, "mine");
    create_folder(folder.path() / "folder.h5");
    EXPECT_THROW(check_feature_file(folder.path() / "t.txt", true), OptionError);
    EXPECT_THROW(check_feature_file(file, false), OutputError);
    EXPECT_THROW(check_feature_file(file / "under/t.csv", true), OutputError);
    EXPECT_THROW(check_feature_file(folder.path() / "folder.h5", true), OutputError);
    EXPECT_THROW(write_features(random_table(1), file, false), OutputError);
    EXPECT_EQ(read_file(file), "mine");
    write_features(random_table(1), file, true);
    EXPECT_EQ(fs::file_size(file), 128 + (2 * sizeof(double)));
}

TEST(FeatureFile, LeavesTheOldFileWhenThereIsNoRoom) {
    for (const char* name : {"t.csv", "t.npy", "t.h5"}) {
        const ScratchFolder folder;
        const fs::path file = folder.path() / name;
        create_file(file, "mine");
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit small{.rlim_cur = 4096, .rlim_max = usual.rlim_max};
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &small);
        EXPECT_THROW(write_features(random_table(1000), file, true), OutputError);
        setrlimit(RLIMIT_FSIZE, &usual);
        (void)std::signal(SIGXFSZ, handler);
        EXPECT_EQ(read_file(file), "mine");
        EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
    }
}

}  // namespace
}  // namespace keyreel
