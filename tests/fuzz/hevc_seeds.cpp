// Writes seeds for the HEVC fuzzer, with the tools that x265 lacks, into the current folder.

#include <fstream>
#include <string>

#include "hevc/random_stream.hpp"

int main() {
    using namespace keyreel::hevc;
    // Small inputs run sooner. So the first picture, all raw samples, is cut short.
    constexpr std::size_t first_size = 300;
    constexpr std::size_t largest = 2500;
    for (unsigned seed = 0; seed < 60; ++seed) {
        Stream stream = write_random_stream(seed).stream;
        stream[0].resize(first_size);
        const Buffer bytes = joined(stream);
        std::ofstream("random-" + std::to_string(seed), std::ios::binary)
            << '\0' << std::string(bytes.begin(), bytes.end()).substr(0, largest);
    }
}
