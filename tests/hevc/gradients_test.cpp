#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>

#include "hevc/x265_stream.hpp"

namespace keyreel::hevc {
namespace {

constexpr int ctu_side = 64;
constexpr int film_width = 4 * ctu_side;
constexpr int film_height = 2 * ctu_side;

/// Noise from -1 to 1, averaged over a box.
double grain(int x, int y, int box_width = 1, int box_height = 1) {
    double sum = 0;
    for (int at = 0; at < box_width * box_height; ++at) {
        sum += noise(x + at % box_width, y + at / box_width, 9) / 128.0 - 1;
    }
    return sum / (box_width * box_height);
}

/// Few, sharp edges are the estimate's worst case.
constexpr int steps_ctu = 7;

/// What the second frame adds to the first: another pattern in each CTU.
double pattern(int x, int y) {
    const std::array patterns{14 * std::sin(x * 0.9) + 5 * grain(x, y),
                              6 * std::sin(x * 0.7) + 16 * std::sin(y * 1.3),
                              16 * grain(x, y),
                              36 * grain(x, y, 3, 1),
                              36 * grain(x, y, 1, 4),
                              12 * std::sin(x * 0.5 + y * 0.4),
                              36 * grain(x, y, 2, 2),
                              20 * grain(x / 3, y)};
    return patterns[y / ctu_side * 4 + x / ctu_side];
}

/// The first frame is noise that only it can predict. So, with the filters off, the difference of
/// the two decoded frames is the second's prediction error.
Footage still_then_pattern() {
    return {film_width, film_height, 2, [](int x, int y, int frame) {
                return 40 + noise(x, y, 1) * 2 / 3 + frame * static_cast<int>(pattern(x, y));
            }};
}

/// Of the prediction error in a CTU, between samples `stride` apart.
double true_sad(const Encoded& encoded, int index, int stride) {
    const auto error = [&](int at) {
        return encoded.pictures[1].luma[at] - encoded.pictures[0].luma[at];
    };
    double sum = 0;
    for (int y = 1; y < ctu_side; ++y) {
        for (int x = 1; x < ctu_side; ++x) {
            const int at = (index / 4 * ctu_side + y) * film_width + index % 4 * ctu_side + x;
            sum += std::abs(error(at) - error(at - stride));
        }
    }
    return sum * ctu_side * ctu_side / ((ctu_side - 1) * (ctu_side - 1));
}

Encoded encode_pattern(const std::string& options, int depth = 8) {
    return encode(still_then_pattern(),
                  "bframes=0 scenecut=0 no-sao no-deblock no-weightp ipratio=1 subme=0 " + options,
                  depth);
}

TEST(Gradients, FollowTheDecodedPredictionError) {
    for (const char* options :
         {"qp=12", "qp=22", "qp=14 scaling-list=default", "qp=17 max-tu-size=8",
          "qp=12 tskip max-tu-size=4", "crf=10 aq-strength=2", "lossless"}) {
        const Encoded encoded = encode_pattern(options);
        const Picture picture = read_pictures(encoded.stream)[1];
        for (const Motion& motion : picture.motion) ASSERT_EQ(motion.vector, MotionVector{});
        for (int index = 0; index < 8; ++index) {
            SCOPED_TRACE(testing::Message() << options << ", CTU " << index);
            const Ctu& found = picture.ctus[index];
            ASSERT_EQ(found.intra_parts, 0);
            const double rows = true_sad(encoded, index, 1);
            const double columns = true_sad(encoded, index, film_width);
            const double tolerance = index == steps_ctu ? 0.5 : 0.2;
            EXPECT_NEAR(found.row_sad, rows, tolerance * rows);
            EXPECT_NEAR(found.column_sad, columns, tolerance * columns);
        }
    }
}

TEST(Gradients, AreInEightBitLevelsAtAnyDepth) {
    for (const char* options : {"qp=16", "lossless"}) {
        const auto first_ctu = [&](int depth) {
            const Stream stream = encode_pattern(options, depth).stream;
            return read_pictures(stream)[1].ctus[0];
        };
        const Ctu eight = first_ctu(8);
        const Ctu ten = first_ctu(10);
        EXPECT_NEAR(ten.row_sad, eight.row_sad, 0.05 * eight.row_sad) << options;
        EXPECT_EQ(ten.quantiser_noise, eight.quantiser_noise) << options;
    }
}

}  // namespace
}  // namespace keyreel::hevc
