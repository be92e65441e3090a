#include "hevc/prediction_unit.hpp"

#include <cstdlib>

namespace keyreel::hevc {
namespace {

int read_merge_index(Entropy& entropy, int candidates) {
    if (candidates == 1 || !entropy.cabac.flag(entropy.contexts.merge_idx)) return 0;
    return 1 + entropy.cabac.bypass_unary(candidates - 2);
}

/// Which lists the unit uses.
std::array<bool, 2> read_lists(Entropy& entropy, SliceType type, const PredictionUnit& unit) {
    auto& [cabac, contexts] = entropy;
    if (type == SliceType::p) return {true, false};
    if (!unit.is_smallest() && cabac.flag(contexts.inter_pred_idc[unit.depth])) return {true, true};
    const bool second = cabac.flag(contexts.inter_pred_idc[4]);
    return {!second, second};
}

int read_entry(Entropy& entropy, int last) {
    int entry = 0;
    for (; entry < last && entry < 2; ++entry) {
        if (!entropy.cabac.flag(entropy.contexts.ref_idx[entry])) return entry;
    }
    return entry < last ? entry + entropy.cabac.bypass_unary(last - entry) : entry;
}

MotionVector read_difference(Entropy& entropy, int depth, Ctu& ctu) {
    auto& [cabac, contexts] = entropy;
    const std::int64_t start = cabac.position();
    std::array<int, 2> values{};
    for (int& value : values) value = static_cast<int>(cabac.bin(contexts.abs_mvd_greater0));
    for (int& value : values) {
        if (value > 0) value += static_cast<int>(cabac.bin(contexts.abs_mvd_greater1));
    }
    for (int& value : values) {
        if (value == 0) continue;
        if (value > 1) value += cabac.bypass_golomb(1);
        (depth == 0 ? ctu.mvd_at_depth_0 : ctu.mvd_deeper) += value;
        value *= 1 - 2 * static_cast<int>(cabac.bypass(1));
    }
    ctu.mvd_bits += cabac.position() - start;
    return {static_cast<std::int16_t>(values[0]), static_cast<std::int16_t>(values[1])};
}

void read_unit(Entropy& entropy, const SliceHeader& slice, PredictionUnit& unit, Ctu& ctu) {
    unit.merged = unit.mode == Mode::skip || entropy.cabac.flag(entropy.contexts.merge_flag);
    if (unit.merged) {
        unit.merge_index = read_merge_index(entropy, slice.merge_candidates);
        return;
    }
    const std::array<bool, 2> uses = read_lists(entropy, slice.type, unit);
    for (int list = 0; list < 2; ++list) {
        if (!uses[list]) continue;
        const int last = static_cast<int>(slice.list_entries[list].size()) - 1;
        unit.entries[list] = static_cast<std::int16_t>(read_entry(entropy, last));
        const bool is_second_of_two = list == 1 && uses[0];
        if (!is_second_of_two || !slice.no_second_mvd) {
            unit.differences[list] = read_difference(entropy, unit.depth, ctu);
        }
        unit.predictors[list] = entropy.cabac.bin(entropy.contexts.mvp_flag);
    }
}

}  // namespace

void read_prediction_units(Entropy& entropy, const SliceHeader& slice, const Part& part,
                           std::vector<PredictionUnit>& units, Ctu& ctu) {
    using Twin = PredictionUnit::Twin;
    const auto add = [&](int x, int y, int width, int height, Twin twin) {
        PredictionUnit& unit = units.emplace_back();
        unit.x = part.x + x;
        unit.y = part.y + y;
        unit.width = width;
        unit.height = height;
        unit.depth = part.depth;
        unit.mode = part.mode;
        unit.twin = twin;
        if (part.mode != Mode::intra) read_unit(entropy, slice, unit, ctu);
    };
    const int size = part.size();
    if (part.mode == Mode::intra || !part.is_cut()) {
        add(0, 0, size, size, Twin::none);
    } else if (part.cut_y == 0) {
        add(0, 0, part.cut_x, size, Twin::none);
        add(part.cut_x, 0, size - part.cut_x, size, Twin::left);
    } else if (part.cut_x == 0) {
        add(0, 0, size, part.cut_y, Twin::none);
        add(0, part.cut_y, size, size - part.cut_y, Twin::above);
    } else {
        const int half = size / 2;
        for (int n = 0; n < 4; ++n) add(n % 2 * half, n / 2 * half, half, half, Twin::none);
    }
}

}  // namespace keyreel::hevc
