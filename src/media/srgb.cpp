#include "media/srgb.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "media/convert.hpp"

extern "C" {
#include <libavutil/csp.h>
}

namespace keyreel::media {
namespace {

using Rgb = std::array<float, 3>;
using Matrix = std::array<Rgb, 3>;

// From linear light in other primaries to linear light in sRGB's (ITU-R BT.2087, SMPTE EG 432-1).
constexpr Matrix from_bt2020{
    {{1.6605F, -0.5876F, -0.0728F}, {-0.1246F, 1.1329F, -0.0083F}, {-0.0182F, -0.1006F, 1.1187F}}};
constexpr Matrix from_p3{
    {{1.2249F, -0.2249F, 0}, {-0.0421F, 1.0421F, 0}, {-0.0196F, -0.0786F, 1.0983F}}};
constexpr Matrix unchanged{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// The brightness of paper white in HDR, in cd/m² (ITU-R BT.2408). Light is 1 there.
constexpr double reference_white = 203;
constexpr int table_bits = 12;
constexpr int table_size = 1 << table_bits;

bool is_hdr(const AVFrame& frame) {
    return frame.color_trc == AVCOL_TRC_SMPTE2084 || frame.color_trc == AVCOL_TRC_ARIB_STD_B67;
}

/// The primaries of SD and HD video are close enough to sRGB's that players don't convert them.
const Matrix& gamut_of(const AVFrame& frame) {
    if (frame.color_primaries == AVCOL_PRI_SMPTE432 ||
        frame.color_primaries == AVCOL_PRI_SMPTE431) {
        return from_p3;
    }
    const bool assumed = is_hdr(frame) && frame.color_primaries == AVCOL_PRI_UNSPECIFIED;
    return frame.color_primaries == AVCOL_PRI_BT2020 || assumed ? from_bt2020 : unchanged;
}

/// Linear light for each coded value.
std::vector<float> light_table(const AVFrame& frame) {
    constexpr double hlg_display_peak = 1000;
    const auto display = av_csp_itu_eotf(is_hdr(frame) ? frame.color_trc : AVCOL_TRC_IEC61966_2_1);
    std::vector<float> table(table_size);
    for (int code = 0; code < table_size; ++code) {
        std::array<double, 3> grey{};
        grey.fill(code / (table_size - 1.0));
        display(is_hdr(frame) ? hlg_display_peak : reference_white, 0, grey.data());
        table[code] = static_cast<float>(grey[0] / reference_white);
    }
    return table;
}

/// sRGB's code for light from 0 to 1.
std::vector<std::uint8_t> code_table() {
    const auto encode = av_csp_trc_func_from_id(AVCOL_TRC_IEC61966_2_1);
    std::vector<std::uint8_t> table(table_size);
    for (int light = 0; light < table_size; ++light) {
        table[light] =
            static_cast<std::uint8_t>(std::lround(255 * encode(light / (table_size - 1.0))));
    }
    return table;
}

/// Leaves shadows and mid-tones alone and bends all above them smoothly towards white. The three
/// channels are scaled alike, which keeps the hue.
void compress_highlights(Rgb& light) {
    constexpr float knee = 0.4F;
    const float brightest = std::max({light[0], light[1], light[2]});
    if (brightest <= knee) return;
    const float excess = (brightest - knee) / (1 - knee);
    const float scale = (knee + ((1 - knee) * excess / (1 + excess))) / brightest;
    for (float& channel : light) channel *= scale;
}

}  // namespace

bool exceeds_srgb(const AVFrame& frame) { return is_hdr(frame) || &gamut_of(frame) != &unchanged; }

FramePtr to_srgb(const AVFrame& source, Size size) {
    if (!exceeds_srgb(source)) return convert(source, size, AV_PIX_FMT_RGB24, SWS_BICUBIC);

    const Matrix& gamut = gamut_of(source);
    const bool hdr = is_hdr(source);

    static const std::vector<std::uint8_t> code_of = code_table();
    const std::vector<float> light_of = light_table(source);
    const FramePtr coded = convert(source, size, AV_PIX_FMT_RGB48, SWS_BICUBIC);
    FramePtr result = make_frame(size.width, size.height, AV_PIX_FMT_RGB24);
    for (std::ptrdiff_t y = 0; y < size.height; ++y) {
        const auto* in =
            reinterpret_cast<const std::uint16_t*>(coded->data[0] + (y * coded->linesize[0]));
        std::uint8_t* out = result->data[0] + (y * result->linesize[0]);
        for (int x = 0; x < size.width; ++x, in += 3, out += 3) {
            Rgb wide;
            for (int c = 0; c < 3; ++c) wide[c] = light_of[in[c] >> (16 - table_bits)];
            Rgb light;
            for (int c = 0; c < 3; ++c) {
                light[c] =
                    (gamut[c][0] * wide[0]) + (gamut[c][1] * wide[1]) + (gamut[c][2] * wide[2]);
            }
            if (hdr) compress_highlights(light);
            for (int c = 0; c < 3; ++c) {
                out[c] =
                    code_of[static_cast<int>(std::clamp(light[c], 0.0F, 1.0F) * (table_size - 1))];
            }
        }
    }
    return result;
}

}  // namespace keyreel::media
