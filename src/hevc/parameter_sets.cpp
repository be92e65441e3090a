#include "hevc/parameter_sets.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>

namespace keyreel::hevc {
namespace {

// The limits of level 6.2, the highest.
constexpr int longest_side = 16888;
constexpr std::int64_t most_samples = 35'651'584;
constexpr int most_ctus_a_side = longest_side / 16 + 1;

/// profile_tier_level(). True if a Main 10 decoder can decode the stream.
bool read_profile(BitReader& bits, int sub_layers) {
    constexpr int profile_bits = 88;
    constexpr int level_bits = 8;
    const int space = bits.fixed(2);
    bits.skip(1);
    const int profile = bits.fixed(5);
    // Main, Main 10 and Main Still Picture are profiles 1 to 3.
    const bool compatible = (bits.fixed(4) & 0b0111) != 0;
    bits.skip(profile_bits - 12 + level_bits);

    int sub_layer_bits = sub_layers > 0 ? 2 * (8 - sub_layers) : 0;
    for (int layer = 0; layer < sub_layers; ++layer) {
        if (bits.flag()) sub_layer_bits += profile_bits;
        if (bits.flag()) sub_layer_bits += level_bits;
    }
    bits.skip(sub_layer_bits);
    return space == 0 && (compatible || (profile >= 1 && profile <= 3));
}

/// Returns why the pictures' format is not supported, or nothing.
std::string read_format(BitReader& bits, Sps& sps) {
    if (bits.number(3) != 1) return "HEVC that is not 4:2:0";
    sps.width = bits.number(std::numeric_limits<int>::max());
    sps.height = bits.number(std::numeric_limits<int>::max());
    if (std::max(sps.width, sps.height) > longest_side ||
        std::int64_t{sps.width} * sps.height > most_samples) {
        return "HEVC with pictures larger than level 6.2 allows";
    }
    if (bits.flag()) bits.skip_numbers(4);  // The cropping window.
    sps.luma_depth = bits.number(8) + 8;
    sps.chroma_depth = bits.number(8) + 8;
    return std::max(sps.luma_depth, sps.chroma_depth) > 10 ? "HEVC of more than 10 bits" : "";
}

void read_block_sizes(BitReader& bits, Sps& sps) {
    sps.log2_min_part = bits.number(3) + 3;
    sps.log2_ctu = sps.log2_min_part + bits.number(6 - sps.log2_min_part);
    require(sps.log2_ctu >= 4, "the CTUs are too small");
    require(
        sps.width > 0 && sps.height > 0 && (sps.width | sps.height) % (1 << sps.log2_min_part) == 0,
        "the picture is not made of whole parts");
    sps.log2_min_transform = bits.number(sps.log2_min_part - 3) + 2;
    sps.log2_max_transform =
        sps.log2_min_transform + bits.number(std::min(sps.log2_ctu, 5) - sps.log2_min_transform);
    sps.inter_transform_depth = bits.number(4);
    sps.intra_transform_depth = bits.number(4);
}

Pcm read_pcm(BitReader& bits) {
    Pcm pcm;
    pcm.luma_bits = bits.fixed(4) + 1;
    pcm.chroma_bits = bits.fixed(4) + 1;
    pcm.log2_min_size = bits.number(2) + 3;
    pcm.log2_max_size = pcm.log2_min_size + bits.number(5 - pcm.log2_min_size);
    bits.skip(1);  // pcm_loop_filter_disabled_flag
    return pcm;
}

/// What follows the format, as far as the last field that bears on parsing in these profiles.
void read_tools(BitReader& bits, Sps& sps) {
    sps.order_count_bits = bits.number(12) + 4;
    bits.skip_numbers(3 * (bits.flag() ? sps.highest_temporal_layer + 1 : 1));  // Buffer sizes.
    read_block_sizes(bits, sps);
    sps.scaling = bits.flag();
    if (sps.scaling) {
        sps.scaling_lists = bits.flag() ? ScalingLists::read(bits) : ScalingLists::standard();
    }
    sps.asymmetric_partitions = bits.flag();
    sps.sao = bits.flag();
    if (bits.flag()) sps.pcm = read_pcm(bits);
    for (int left = bits.number(64); left > 0; --left) {
        sps.short_term_sets.push_back(read_short_term_set(bits, sps.short_term_sets, false));
    }
    sps.long_term = bits.flag();
    for (int left = sps.long_term ? bits.number(32) : 0; left > 0; --left) {
        sps.long_term_pictures.push_back({bits.fixed(sps.order_count_bits), bits.flag()});
    }
    sps.temporal_candidates = bits.flag();
}

void read_tiles(BitReader& bits, Pps& pps) {
    pps.tile_columns.count = bits.number(most_ctus_a_side) + 1;
    pps.tile_rows.count = bits.number(most_ctus_a_side) + 1;
    if (!bits.flag()) {
        for (TileSpacing* spacing : {&pps.tile_columns, &pps.tile_rows}) {
            spacing->sizes.resize(spacing->count - 1);
            for (int& size : spacing->sizes) size = bits.number(most_ctus_a_side) + 1;
        }
    }
    bits.skip(1);  // loop_filter_across_tiles_enabled_flag
}

bool fits(const TileSpacing& spacing, int ctus) {
    return spacing.count <= ctus && std::reduce(spacing.sizes.begin(), spacing.sizes.end()) < ctus;
}

}  // namespace

void ParameterSets::read_sps(Bytes payload) {
    BitReader bits(payload);
    Sps sps;
    bits.skip(4);  // sps_video_parameter_set_id
    sps.highest_temporal_layer = bits.index(7);
    bits.skip(1);  // sps_temporal_id_nesting_flag
    const bool main = read_profile(bits, sps.highest_temporal_layer);
    const int id = bits.number(last_sps_id);
    sps.unsupported =
        main ? read_format(bits, sps) : "HEVC in a profile other than Main or Main 10";
    if (sps.unsupported.empty()) read_tools(bits, sps);
    sps_[id] = std::make_shared<const Sps>(std::move(sps));
}

void ParameterSets::read_pps(Bytes payload) {
    BitReader bits(payload);
    Pps pps;
    const int id = bits.number(last_pps_id);
    pps.sps_id = bits.number(last_sps_id);
    pps.dependent_segments = bits.flag();
    pps.has_output_flag = bits.flag();
    pps.extra_header_bits = bits.fixed(3);
    pps.sign_hiding = bits.flag();
    pps.has_cabac_init_flag = bits.flag();
    for (int& size : pps.list_sizes) size = bits.number(most_references - 2) + 1;
    pps.qp = bits.signed_number(-74, 25) + 26;
    bits.skip(1);  // constrained_intra_pred_flag
    pps.transform_skip = bits.flag();
    pps.qp_deltas = bits.flag();
    if (pps.qp_deltas) pps.qp_delta_depth = bits.number(3);
    bits.skip_numbers(2);  // The chroma quantisers' offsets.
    pps.has_slice_chroma_offsets = bits.flag();
    pps.weighted_p = bits.flag();
    pps.weighted_b = bits.flag();
    pps.lossless_parts = bits.flag();
    pps.tiles = bits.flag();
    pps.wavefronts = bits.flag();
    if (pps.tiles) read_tiles(bits, pps);
    pps.filter_across_slices = bits.flag();
    if (bits.flag()) {
        pps.deblocking_override = bits.flag();
        pps.deblocking = !bits.flag();
        if (pps.deblocking) bits.skip_numbers(2);
    }
    if (bits.flag()) pps.scaling_lists = ScalingLists::read(bits);
    pps.list_modification = bits.flag();
    pps.log2_merge_region = bits.number(4) + 2;
    pps.header_extension = bits.flag();
    pps_[id] = std::make_shared<const Pps>(std::move(pps));
}

std::shared_ptr<const Pps> ParameterSets::pps(BitReader& bits) const {
    std::shared_ptr<const Pps> pps = pps_[bits.number(last_pps_id)];
    require(pps != nullptr, "no such picture parameter set");
    return pps;
}

std::shared_ptr<const Sps> ParameterSets::sps_of(const Pps& pps) const {
    std::shared_ptr<const Sps> sps = sps_[pps.sps_id];
    require(sps != nullptr, "no such sequence parameter set");
    if (!sps->unsupported.empty()) throw Unsupported(sps->unsupported);
    if (pps.tiles && pps.wavefronts) throw Unsupported("HEVC with both tiles and wavefronts");
    require(fits(pps.tile_columns, sps->ctu_columns()) && fits(pps.tile_rows, sps->ctu_rows()),
            "the tiles don't fit the picture");
    require(pps.qp_delta_depth <= sps->log2_ctu - sps->log2_min_part,
            "the quantisation groups are too small");
    return sps;
}

}  // namespace keyreel::hevc
