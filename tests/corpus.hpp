#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

namespace keyreel {

/// For tests on real data. They skip, saying so, when it is not at hand.
class CorpusTest : public testing::Test {
protected:
    void SetUp() override {
        const char* path = std::getenv("KEYREEL_CORPUS");
        if (path == nullptr) GTEST_SKIP() << "KEYREEL_CORPUS is not set";
        corpus = path;
    }

    std::filesystem::path corpus;
};

}  // namespace keyreel
