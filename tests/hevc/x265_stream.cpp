#include "hevc/x265_stream.hpp"

#include <x265.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <sstream>
#include <stdexcept>

namespace keyreel::hevc {
namespace {

/// The prediction units of each of x265's partitions: x, y, width and height in quarters.
std::vector<std::array<int, 4>> units_of(int partition) {
    if (partition == 0) return {{0, 0, 4, 4}};
    const int cut = std::array{0, 2, 2, 0, 1, 3, 1, 3}[partition];
    const bool stacked = partition == 1 || partition == 4 || partition == 5;
    if (stacked) return {{0, 0, 4, cut}, {0, cut, 4, 4 - cut}};
    return {{0, 0, cut, 4}, {cut, 0, 4 - cut, 4}};
}

/// Unpacks the analysis, which has a slot for each prediction unit, also outside the picture.
class Analysis {
public:
    Analysis(const x265_picture& picture, const x265_param& param)
        : picture_(picture),
          inter_(IS_X265_TYPE_I(picture.sliceType) ? nullptr : picture.analysisData.interData),
          param_(param) {}

    std::vector<Block> blocks() && {
        const int ctu = static_cast<int>(param_.maxCUSize);
        for (int y = 0; y < param_.sourceHeight; y += ctu) {
            for (int x = 0; x < param_.sourceWidth; x += ctu) walk(x, y, ctu, 0);
        }
        return std::move(blocks_);
    }

private:
    void walk(int x, int y, int size, int depth) {
        const int leaf_depth =
            (inter_ ? inter_->depth : picture_.analysisData.intraData->depth)[slot_];
        if (leaf_depth > depth) {
            const int half = size / 2;
            for (int n = 0; n < 4; ++n) walk(x + n % 2 * half, y + n / 2 * half, half, depth + 1);
            return;
        }
        const int mode = inter_ ? inter_->modes[slot_] : intra;
        const int quarter = size / 4;
        for (const auto [left, top, width, height] :
             units_of(mode == intra ? 0 : inter_->partSize[slot_])) {
            Block block{x + left * quarter, y + top * quarter, width * quarter, height * quarter,
                        depth};
            if (x < param_.sourceWidth && y < param_.sourceHeight) {
                if (mode != intra) add_motion(block, mode);
                blocks_.push_back(block);
            }
            ++slot_;
        }
    }

    void add_motion(Block& block, int mode) const {
        block.mode = mode == skip ? Mode::skip : Mode::inter;
        const x265_frame_stats& stats = picture_.frameData;
        for (int list = 0; list < 2; ++list) {
            if ((inter_->interDir[slot_] >> list & 1) == 0) continue;
            const x265_analysis_MV vector = inter_->mv[list][slot_];
            block.vectors[list] = {static_cast<std::int16_t>(vector.x),
                                   static_cast<std::int16_t>(vector.y)};
            const int* references = list == 0 ? stats.list0POC : stats.list1POC;
            block.distances[list] = stats.poc - references[inter_->refIdx[list][slot_]];
        }
    }

    static constexpr int intra = 2;
    static constexpr int skip = 5;

    const x265_picture& picture_;
    const x265_analysis_inter_data* inter_;
    const x265_param& param_;
    std::vector<Block> blocks_;
    int slot_ = 0;
};

Coded describe(const x265_picture& picture, const x265_param& param) {
    Coded coded{Analysis(picture, param).blocks(), picture.frameData.qp, picture.poc};
    for (int y = 0; y < param.sourceHeight && picture.bitDepth == 8; ++y) {
        const auto* row =
            static_cast<const std::uint8_t*>(picture.planes[0]) + y * picture.stride[0];
        coded.luma.insert(coded.luma.end(), row, row + param.sourceWidth);
    }
    return coded;
}

void set_options(const x265_api& api, x265_param& param, const std::string& options) {
    std::istringstream words(options);
    for (std::string word; words >> word;) {
        const std::size_t sign = word.find('=');
        const char* value = sign == std::string::npos ? nullptr : &word[sign + 1];
        if (api.param_parse(&param, word.substr(0, sign).c_str(), value) != 0) {
            throw std::invalid_argument("x265 rejects " + word);
        }
    }
}

/// Smooth, with some grain.
int texture(int x, int y, int seed) {
    const double waves = std::sin(x * 0.21 + seed) * std::cos(y * 0.13 * seed + x * 0.03);
    return static_cast<int>(90 + 50 * waves) + noise(x >> 3, y >> 3, seed) / 6 +
           noise(x, y, seed) / 16;
}

}  // namespace

int noise(int x, int y, int seed) {
    std::uint32_t state = x * 73856093U ^ y * 19349663U ^ seed * 83492791U;
    for (int round = 0; round < 2; ++round) state = (state ^ state >> 15) * 2246822519U;
    return static_cast<int>(state >> 24);
}

Footage busy_footage(int width, int height, int frames) {
    return {width, height, frames, [](int x, int y, int frame) {
                int value = texture(x + 3 * frame / 2, y + frame, 1);
                for (int patch = 2; patch < 8; ++patch) {
                    const int left = x - 27 * (patch - 2) - (patch % 3 - 1) * patch * frame;
                    const int top = y - 37 * patch % 100 - (patch % 4 - 2) * frame;
                    if (left >= 0 && left < 36 && top >= 0 && top < 28) {
                        value = patch == 4 ? noise(x / 2, y / 2, frame) : texture(left, top, patch);
                    }
                }
                return value * (64 - std::clamp(frame - 4, 0, 4) * 6) / 64;
            }};
}

Encoded encode(const Footage& footage, const std::string& options, int depth, bool full_chroma) {
    const x265_api& api = *x265_api_get(depth);
    const std::unique_ptr<x265_param, void (*)(x265_param*)> param(api.param_alloc(),
                                                                   api.param_free);
    api.param_default_preset(param.get(), "medium", nullptr);
    param->sourceWidth = footage.width;
    param->sourceHeight = footage.height;
    param->internalCsp = full_chroma ? X265_CSP_I444 : X265_CSP_I420;
    param->analysisSave = "memory";
    param->bUseAnalysisFile = 0;
    set_options(api, *param,
                "fps=25 log-level=error pools=1 frame-threads=1 repeat-headers no-info "
                "rc-lookahead=8 analysis-save-reuse-level=10 " +
                    options);
    const std::unique_ptr<x265_encoder, void (*)(x265_encoder*)> encoder(
        api.encoder_open(param.get()), api.encoder_close);
    if (!encoder) throw std::invalid_argument("x265 rejects " + options);

    Buffer plane(footage.width * footage.height);
    x265_picture in;
    x265_picture out;
    api.picture_init(param.get(), &in);
    api.picture_init(param.get(), &out);
    in.bitDepth = 8;
    std::fill_n(in.planes, 3, plane.data());
    std::fill_n(in.stride, 3, footage.width);

    Encoded encoded;
    for (int frame = 0; std::ssize(encoded.stream) < footage.frames; ++frame) {
        const bool more = frame < footage.frames;
        for (int at = 0; more && at < std::ssize(plane); ++at) {
            plane[at] = footage.luma(at % footage.width, at / footage.width, frame);
        }
        in.pts = frame;
        x265_nal* units = nullptr;
        std::uint32_t count = 0;
        const int given =
            api.encoder_encode(encoder.get(), &units, &count, more ? &in : nullptr, &out);
        if (given < (more ? 0 : 1)) throw std::runtime_error("x265 failed with " + options);
        if (given == 0) continue;
        Buffer& access_unit = encoded.stream.emplace_back();
        for (const x265_nal& unit : std::span(units, count)) {
            append(access_unit, {unit.payload, unit.sizeBytes});
        }
        encoded.pictures.push_back(describe(out, *param));
    }
    return encoded;
}

}  // namespace keyreel::hevc
