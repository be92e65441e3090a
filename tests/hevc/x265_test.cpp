#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "hevc/nal.hpp"
#include "hevc/x265_stream.hpp"

namespace keyreel::hevc {
namespace {

/// x265 tells the mode of a part only if it doesn't use the second list.
std::string describe(const Block& block, bool with_mode) {
    const auto [first, second] = block.vectors;
    return fmt::format("{}x{} at {},{} depth {} mode {}: {},{} over {} and {},{} over {}",
                       block.width, block.height, block.x, block.y, block.depth,
                       with_mode ? static_cast<int>(block.mode) : -1, first.x, first.y,
                       block.distances[0], second.x, second.y, block.distances[1]);
}

void expect_as_coded(const Picture& picture, const Coded& coded) {
    ASSERT_EQ(picture.blocks.size(), coded.blocks.size());
    for (std::size_t at = 0; at < coded.blocks.size(); ++at) {
        const bool with_mode = coded.blocks[at].distances[1] == 0;
        ASSERT_EQ(describe(picture.blocks[at], with_mode), describe(coded.blocks[at], with_mode))
            << "access unit " << picture.tag;
    }
}

/// The records that the features use must tell the same as the blocks.
void expect_records_match_blocks(const Picture& picture) {
    std::vector<Ctu> ctus(picture.ctus.size());
    std::vector<Motion> motion;
    const int columns = (picture.width - 1) / picture.ctu_size + 1;
    for (const Block& block : picture.blocks) {
        const int lists = block.distances[0] != 0 && block.distances[1] != 0 ? 2 : 1;
        for (int list = 0; list < 2; ++list) {
            if (block.distances[list] == 0) continue;
            motion.push_back({block.vectors[list], static_cast<std::int16_t>(block.distances[list]),
                              static_cast<std::uint16_t>(block.width * block.height / lists)});
        }
        if ((block.x | block.y) % (picture.ctu_size >> block.depth) != 0) continue;
        Ctu& ctu = ctus[block.y / picture.ctu_size * columns + block.x / picture.ctu_size];
        ++ctu.parts_at_depth[block.depth];
        ctu.intra_parts += block.mode == Mode::intra;
        ctu.skipped_parts += block.mode == Mode::skip;
    }
    EXPECT_TRUE(picture.motion == motion);
    for (std::size_t at = 0; at < ctus.size(); ++at) {
        EXPECT_EQ(picture.ctus[at].parts_at_depth, ctus[at].parts_at_depth);
        EXPECT_EQ(picture.ctus[at].intra_parts, ctus[at].intra_parts);
        EXPECT_EQ(picture.ctus[at].skipped_parts, ctus[at].skipped_parts);
    }
}

/// The slice data are all of the slices' bytes but a short header each.
void expect_bits_fill(const Picture& picture, const Buffer& access_unit) {
    std::int64_t bytes = 0;
    int slices = 0;
    for (const Bytes unit : split_access_unit(access_unit, 0).units) {
        if (!NalHeader(unit).is_slice()) continue;
        bytes += std::ssize(payload_of(unit));
        ++slices;
    }
    EXPECT_LT(picture.slice_data_bits / 8, bytes);
    EXPECT_GT(picture.slice_data_bits / 8, bytes - 64 * slices);
}

struct Case {
    const char* name;
    const char* options;
    int depth = 8;
};

std::ostream& operator<<(std::ostream& out, const Case& one) { return out << one.name; }

class X265Options : public testing::TestWithParam<Case> {};

TEST_P(X265Options, EndExactlyAndAgreeWithTheEncoder) {
    const Encoded encoded = encode(busy_footage(208, 144), GetParam().options, GetParam().depth);
    const std::vector<Picture> pictures = read_pictures(encoded.stream, {.blocks = true});
    ASSERT_EQ(pictures.size(), encoded.pictures.size());
    for (const Picture& picture : pictures) {
        EXPECT_EQ(picture.bit_depth, GetParam().depth);
        expect_whole(picture);
        expect_bits_fill(picture, encoded.stream[picture.tag]);
        expect_as_coded(picture, encoded.pictures[picture.tag]);
        expect_records_match_blocks(picture);
    }
}

INSTANTIATE_TEST_SUITE_P(
    , X265Options,
    testing::Values(
        Case{"Medium", ""}, Case{"OneReference", "bframes=0 ref=1 qp=30 scenecut=0"},
        Case{"AllPartitions", "rect amp limit-modes=0 early-skip=0 rskip=0 max-merge=5 crf=22"},
        Case{"ManyReferences", "ref=6 limit-refs=0 bframes=2 b-adapt=0 rect max-merge=4"},
        Case{"LongPyramid", "bframes=7 b-adapt=0 temporal-layers"},
        Case{"NoTemporalCandidates", "no-temporal-mvp max-merge=1 no-b-pyramid"},
        Case{"SmallCtus", "ctu=16 rect amp qg-size=8 no-wpp"},
        Case{"LargeParts", "ctu=32 min-cu-size=16 rect amp max-tu-size=16"},
        Case{"DeepTransforms", "tu-intra-depth=4 tu-inter-depth=4 crf=16 rect"},
        Case{"SmallTransforms", "max-tu-size=4 ctu=16 no-signhide"},
        Case{"TransformSkip", "tskip rdoq-level=2 tu-inter-depth=3 qp=18"},
        Case{"ScalingLists", "scaling-list=default crf=18"}, Case{"Slices", "slices=3 ctu=32"},
        Case{"Weights", "weightp weightb bframes=1 b-adapt=0 scenecut=0"},
        Case{"QuantiserDeltas", "aq-mode=2 aq-strength=3 qg-size=16 cbqpoffs=3 crqpoffs=-2"},
        Case{"Lossless", "lossless"}, Case{"LosslessParts", "cu-lossless tskip qp=4"},
        Case{"FinestQuantiser", "qp=0"}, Case{"CoarsestQuantiser", "qp=51"},
        Case{"NoFilters", "no-sao no-deblock constrained-intra"},
        Case{"OpenGops", "keyint=4 min-keyint=4 open-gop deblock=2:-1 log2-max-poc-lsb=4"},
        Case{"ClosedGops", "keyint=4 no-open-gop aud hash=1 opt-qp-pps opt-ref-list-length-pps"},
        Case{"Padded", "bitrate=2000 vbv-maxrate=2000 vbv-bufsize=200 strict-cbr hrd"},
        Case{"TenBits", "rect amp crf=20", 10},
        Case{"TenBitsFine", "crf=-8 aq-strength=3 tskip qg-size=8", 10}),
    testing::PrintToStringParamName());

TEST(X265, QuantisersEqualTheEncoders) {
    for (const char* options :
         {"qp=33", "aq-strength=3 qg-size=8", "aq-mode=2 qg-size=32 no-wpp"}) {
        const Encoded encoded = encode(busy_footage(192, 128, 5), options);
        for (const Picture& picture : read_pictures(encoded.stream)) {
            double sum = 0;
            for (const Ctu& ctu : picture.ctus) sum += ctu.qp;
            EXPECT_NEAR(sum / picture.ctus.size(), encoded.pictures[picture.tag].qp, 1e-4)
                << options << ", access unit " << picture.tag;
        }
    }
}

TEST(X265, QuantiserNoiseIsTheErrorOfFinelyCodedNoise) {
    const Footage footage{128, 128, 2, noise};
    const Encoded encoded = encode(footage, "qp=22 ipratio=1 no-sao no-deblock no-signhide");
    double squares = 0;
    for (int at = 0; at < 128 * 128; ++at) {
        const int error = encoded.pictures[0].luma[at] - noise(at % 128, at / 128, 0);
        squares += error * error;
    }
    // x265 rounds up from two thirds of a step, which makes the error a third larger.
    const double expected = squares / (128 * 128) * 3 / 4;
    EXPECT_NEAR(read_pictures(encoded.stream)[0].ctus[0].quantiser_noise, expected, expected / 10);

    const Stream lossless = encode(footage, "lossless").stream;
    EXPECT_EQ(read_pictures(lossless)[0].ctus[0].quantiser_noise, 0);
}

}  // namespace
}  // namespace keyreel::hevc
