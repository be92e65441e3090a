// Runs one pretrained network for bench/sections/networks.py and tests/reference/.
//
//     network_driver NETWORK WIDTH HEIGHT PICTURES ROUNDS [WEIGHTS]
//
// NETWORK is a backbone or "detector", and PICTURES a file of raw RGB pictures of that size. The
// first line has the processor seconds of loading and of the fastest round. Then each picture has a
// line with the network's outputs.

#include <algorithm>
#include <ctime>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include <fmt/ranges.h>

#include "core/files.hpp"
#include "pretrained/detector.hpp"
#include "pretrained/networks.hpp"

namespace {

using namespace keyreel;
using Rows = std::vector<std::vector<float>>;

std::vector<Image> read_pictures(const std::string& path, int width, int height) {
    const std::string bytes = read_file(path);
    std::vector<Image> pictures;
    for (std::size_t at = 0; at < bytes.size(); at += pictures.back().pixels.size()) {
        auto& pixels = pictures.emplace_back(width, height).pixels;
        bytes.copy(reinterpret_cast<char*>(pixels.data()), pixels.size(), at);
    }
    return pictures;
}

/// Deals `numbers` out to the ends of the rows, in equal parts.
void append(Rows& rows, std::span<const float> numbers) {
    const std::size_t size = numbers.size() / rows.size();
    for (std::vector<float>& row : rows) {
        row.insert(row.end(), numbers.begin(), numbers.begin() + size);
        numbers = numbers.subspan(size);
    }
}

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// `work` appends to the rows that it is given.
void report(double started, int rounds, std::size_t pictures, auto work) {
    const double loading = processor_seconds() - started;
    double fastest = std::numeric_limits<double>::infinity();
    Rows rows;
    for (int round = 0; round < rounds; ++round) {
        rows.assign(pictures, {});
        const double start = processor_seconds();
        work(rows);
        fastest = std::min(fastest, processor_seconds() - start);
    }
    fmt::print("{} {}\n", loading, fastest);
    for (const std::vector<float>& row : rows) fmt::print("{}\n", fmt::join(row, " "));
}

void run(const std::vector<std::string>& words) {
    const std::string& name = words.at(0);
    const auto pictures = read_pictures(words.at(3), std::stoi(words[1]), std::stoi(words[2]));
    const int rounds = std::stoi(words.at(4));
    const RunOptions options{.threads = 1, .weights = words.size() > 5 ? words[5] : ""};
    const double started = processor_seconds();
    if (name == "detector") {
        const pretrained::Network network(pretrained::detector_blueprint, options);
        report(started, rounds, pictures.size(), [&](Rows& rows) {
            for (const auto& output : network.run(pretrained::detector_inputs(pictures))) {
                append(rows, output.values);
            }
        });
    } else {
        int number = 0;  // `to_string` throws once this is past the last.
        while (to_string(static_cast<Backbone>(number)) != name) ++number;
        const pretrained::Embedder embedder(static_cast<Backbone>(number), options);
        report(started, rounds, pictures.size(),
               [&](Rows& rows) { append(rows, embedder.embed(pictures).values); });
    }
}

}  // namespace

int main(int count, char** arguments) {
    try {
        run({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        return 1;
    }
}
