// Times one selection for bench/sections/multiview.py.
//
//     selector_driver SELECTOR COUNT ROWS FILE
//
// The file holds raw floats, one column after another. SELECTOR is a name that --selector takes,
// or "matrix" for k-medoids on a file of distances. It prints the seconds, then the chosen rows.

#include <filesystem>
#include <fstream>
#include <numeric>
#include <string>
#include <vector>

#include <fmt/ranges.h>

#include "core/stopwatch.hpp"
#include "keyreel/selection.hpp"
#include "select/k_medoids.hpp"

namespace {

using namespace keyreel;

std::vector<float> read_floats(const std::filesystem::path& path) {
    std::vector<float> values(file_size(path) / sizeof(float));
    std::ifstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit);
    file.read(reinterpret_cast<char*>(values.data()), values.size() * sizeof(float));
    return values;
}

FeatureTable table_of(const std::vector<float>& values, std::size_t rows) {
    std::vector<double> times(rows);
    std::iota(times.begin(), times.end(), 0);
    FeatureTable table(std::move(times));
    for (std::size_t at = 0; at < values.size(); at += rows) {
        table.add(std::to_string(at), {values.begin() + at, values.begin() + at + rows});
    }
    return table;
}

void print_timed(const auto& choose) {
    const Stopwatch stopwatch;
    const std::vector<std::size_t> chosen = choose();
    fmt::print("{} {}\n", stopwatch.seconds(), fmt::join(chosen, " "));
}

void run(const std::string& name, int count, std::size_t rows, std::vector<float> values) {
    if (name == "matrix") {
        const select::CostMatrix matrix{rows, rows, std::move(values)};
        return print_timed([&] { return select::k_medoids(matrix, count); });
    }
    int selector = 0;  // Past the last, to_string() throws.
    while (to_string(static_cast<Selector>(selector)) != name) ++selector;
    const FeatureTable table = table_of(values, rows);
    print_timed([&] { return select_rows(table, {count, static_cast<Selector>(selector)}); });
}

}  // namespace

int main(int count, char** arguments) try {
    const std::vector<std::string> words(arguments, arguments + count);
    run(words.at(1), std::stoi(words.at(2)), std::stoul(words.at(3)), read_floats(words.at(4)));
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
