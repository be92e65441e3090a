#pragma once

#include <random>
#include <vector>

#include "hevc/streams.hpp"

namespace keyreel::hevc {

class Dice {
public:
    explicit Dice(unsigned seed) : random_(seed) {}

    int below(int count) { return static_cast<int>(random_() % count); }
    bool one_in(int count) { return below(count) == 0; }

private:
    std::mt19937 random_;
};

/// What the writer knows of a picture. It derives no vectors.
struct WrittenPicture {
    int order_count = 0;
    bool shown = true;
    Buffer raw_luma;  ///< The samples of its intra parts, in place.
    /// For each CTU, with only the bits and sums of vector differences set.
    std::vector<Ctu> ctus;
    std::int64_t slice_data_bits = 0;
};

struct RandomStream {
    Stream stream;
    std::vector<WrittenPicture> pictures;  ///< In decoding order.
};

/// A valid stream of random syntax, with the tools that x265 lacks: tiles, dependent segments,
/// PCM, long-term references, predicted reference sets, modified lists, merge regions and others.
/// Intra parts are all PCM, inter parts have no residual, and the filters are off.
/// Seeds take turns at having tiles, wavefronts and neither.
RandomStream write_random_stream(unsigned seed);

}  // namespace keyreel::hevc
