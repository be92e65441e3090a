#include "hevc/random_tree.hpp"

#include <array>

namespace keyreel::hevc {

RandomTree::RandomTree(const Sps& sps, Dice& dice, WrittenPicture& picture)
    : sps_(sps),
      dice_(dice),
      picture_(picture),
      stride_(sps.width / 8 + 1),
      parts_(stride_ * (sps.height / 8 + 1)) {
    picture.raw_luma.resize(sps.width * sps.height);
    picture.ctus.resize(sps.ctu_columns() * sps.ctu_rows());
}

void RandomTree::write(const SliceHeader& slice, int address) {
    slice_ = &slice;
    ctu_ = &picture_.ctus[address];
    write_quadtree(address % sps_.ctu_columns() << sps_.log2_ctu,
                   address / sps_.ctu_columns() << sps_.log2_ctu, 0);
}

void RandomTree::write_quadtree(int x, int y, int depth) {
    if (x >= sps_.width || y >= sps_.height) return;
    const int size = 1 << (sps_.log2_ctu - depth);
    bool split = size > 1 << sps_.log2_min_part;
    if (split && x + size <= sps_.width && y + size <= sps_.height) {
        const int deeper = (part_at(x - 1, y).depth > depth) + (part_at(x, y - 1).depth > depth);
        const bool too_large_for_pcm = size == 64 && slice_->type == SliceType::i;
        split = cabac.bin(contexts.split_cu[deeper], too_large_for_pcm || !dice_.one_in(3));
    }
    if (split) {
        const int half = size / 2;
        for (int n = 0; n < 4; ++n) write_quadtree(x + n % 2 * half, y + n / 2 * half, depth + 1);
        return;
    }
    const bool skipped = write_part(x, y, depth);
    for (int down = 0; down < size; down += 8) {
        for (int along = 0; along < size; along += 8)
            part_at(x + along, y + down) = {depth, skipped};
    }
}

/// Returns whether it is skipped.
bool RandomTree::write_part(int x, int y, int depth) {
    const int size = 1 << (sps_.log2_ctu - depth);
    const int skipped = part_at(x - 1, y).skipped + part_at(x, y - 1).skipped;
    const bool predicted = slice_->type != SliceType::i;
    if (predicted && cabac.bin(contexts.cu_skip[skipped], dice_.one_in(3))) {
        write_merge_index();
        return true;
    }
    if (!predicted || cabac.bin(contexts.pred_mode, size < 64 && dice_.one_in(6))) {
        write_raw_samples(x, y, size);
        return false;
    }
    const int units = write_partition(size);
    for (int unit = 0; unit < units; ++unit) {
        // A whole part that is merged must have a residual.
        if (cabac.bin(contexts.merge_flag, units > 1 && dice_.one_in(2))) {
            write_merge_index();
        } else {
            write_vectors(depth, size == 8 && units > 1);
        }
    }
    cabac.bin(contexts.rqt_root_cbf, false);
    return false;
}

void RandomTree::write_raw_samples(int x, int y, int size) {
    if (size == 1 << sps_.log2_min_part) cabac.bin(contexts.part_mode[0], true);
    cabac.terminate(true);
    const Pcm pcm = sps_.pcm.value_or(Pcm{});
    for (int at = 0; at < size * size; ++at) {
        const int sample = dice_.below(1 << pcm.luma_bits);
        cabac.bits().fixed(pcm.luma_bits, sample);
        picture_.raw_luma[(y + at / size) * sps_.width + x + at % size] = sample
                                                                          << (8 - pcm.luma_bits);
    }
    // Runs of zeros, which need emulation prevention.
    for (int at = 0; at < size * size / 2; ++at) cabac.bits().fixed(pcm.chroma_bits, at % 7 / 6);
}

/// Returns the number of prediction units.
int RandomTree::write_partition(int size) {
    if (cabac.bin(contexts.part_mode[0], dice_.one_in(4))) return 1;
    const bool stacked = cabac.bin(contexts.part_mode[1], dice_.one_in(2));
    if (size == 1 << sps_.log2_min_part) {
        return stacked || size == 8 || cabac.bin(contexts.part_mode[2], dice_.one_in(2)) ? 2 : 4;
    }
    if (sps_.asymmetric_partitions && !cabac.bin(contexts.part_mode[3], dice_.one_in(2))) {
        cabac.bypass(dice_.one_in(2));
    }
    return 2;
}

void RandomTree::write_merge_index() {
    const int index = dice_.below(slice_->merge_candidates);
    for (int bin = 0; bin <= index && bin < slice_->merge_candidates - 1; ++bin) {
        bin == 0 ? cabac.bin(contexts.merge_idx, bin < index) : cabac.bypass(bin < index);
    }
}

void RandomTree::write_vectors(int depth, bool smallest) {
    const bool two_lists = slice_->type == SliceType::b;
    const bool both =
        two_lists && !smallest && cabac.bin(contexts.inter_pred_idc[depth], dice_.one_in(2));
    const int first = two_lists && !both && cabac.bin(contexts.inter_pred_idc[4], dice_.one_in(2));
    for (int list = first; list <= first + both; ++list) {
        const int entries = static_cast<int>(slice_->list_entries[list].size());
        const int entry = dice_.below(entries);
        for (int bin = 0; bin <= entry && bin < entries - 1; ++bin) {
            bin < 2 ? cabac.bin(contexts.ref_idx[bin], bin < entry) : cabac.bypass(bin < entry);
        }
        if (list == first || !slice_->no_second_mvd) write_difference(depth);
        cabac.bin(contexts.mvp_flag, dice_.one_in(2));
    }
}

void RandomTree::write_difference(int depth) {
    const int start = cabac.spent();
    const std::array sizes{dice_.below(1 << dice_.below(6)), dice_.below(1 << dice_.below(6))};
    for (const int size : sizes) cabac.bin(contexts.abs_mvd_greater0, size > 0);
    for (const int size : sizes) {
        if (size > 0) cabac.bin(contexts.abs_mvd_greater1, size > 1);
    }
    for (const int size : sizes) {
        if (size > 1) {
            int rest = size - 2;
            int order = 1;
            while (cabac.bypass(rest >= 1 << order)) rest -= 1 << order++;
            while (order-- > 0) cabac.bypass((rest >> order & 1) != 0);
        }
        if (size > 0) cabac.bypass(dice_.one_in(2));
        (depth == 0 ? ctu_->mvd_at_depth_0 : ctu_->mvd_deeper) += size;
    }
    ctu_->mvd_bits += cabac.spent() - start;
}

}  // namespace keyreel::hevc
