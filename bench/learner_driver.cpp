// Times one learner for bench/sections/learners.py.
//
//     learner_driver LEARNER THREADS COLUMNS FOLD...
//
// A fold is a folder with three files of raw floats: rows, targets and queries. Each gets a line:
// the seconds that fitting and predicting took, then a score for each query.

#include <chrono>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

#include <fmt/ranges.h>

#include "learn/learner.hpp"

namespace {

using namespace keyreel;

Matrix read_matrix(const std::string& path, std::size_t columns) {
    Matrix matrix(std::filesystem::file_size(path) / sizeof(float) / columns, columns);
    std::ifstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit);
    file.read(reinterpret_cast<char*>(matrix.values.data()), matrix.values.size() * sizeof(float));
    return matrix;
}

/// Throws std::out_of_range if there is none.
Learner learner_named(const std::string& name) {
    int number = 0;
    while (to_string(static_cast<Learner>(number)) != name) ++number;
    return static_cast<Learner>(number);
}

void run(Learner learner, int threads, std::size_t columns, const std::string& fold) {
    const learn::Example example{read_matrix(fold + "/rows", columns),
                                 read_matrix(fold + "/targets", 1).values};
    const Matrix queries = read_matrix(fold + "/queries", columns);

    const auto start = std::chrono::steady_clock::now();
    const learn::Weights weights = learn::fit(learner, {&example, 1}, {.threads = threads});
    const auto scores = learn::make_predictor(learner, weights, columns)->predict(queries, threads);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    fmt::print("{} {}\n", taken.count(), fmt::join(scores, " "));
}

}  // namespace

int main(int count, char** arguments) {
    try {
        for (int fold = 4; fold < count; ++fold) {
            run(learner_named(arguments[1]), std::stoi(arguments[2]), std::stoul(arguments[3]),
                arguments[fold]);
        }
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        return 1;
    }
}
