#include "hevc/slice_header.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace keyreel::hevc {
namespace {

/// Reads the part of a header that only a slice's first segment has.
class SliceFields {
public:
    SliceFields(BitReader& bits, const Sps& sps, const Pps& pps)
        : bits_(bits), sps_(sps), pps_(pps) {}

    SliceHeader read(const NalHeader& nal) && {
        bits_.skip(pps_.extra_header_bits);
        slice_.type = static_cast<SliceType>(bits_.number(2));
        if (pps_.has_output_flag) slice_.output = bits_.flag();
        if (!nal.is_idr()) read_reference_set();
        if (sps_.sao) {
            slice_.sao_luma = bits_.flag();
            slice_.sao_chroma = bits_.flag();
        }
        if (slice_.type != SliceType::i) read_inter_fields();
        slice_.qp = pps_.qp + bits_.signed_number(-sps_.qp_offset() - pps_.qp, 51 - pps_.qp);
        if (pps_.has_slice_chroma_offsets) bits_.skip_numbers(2);
        skip_filter_fields();
        return std::move(slice_);
    }

private:
    void read_reference_set() {
        slice_.order_count_low_bits = bits_.fixed(sps_.order_count_bits);
        const auto& sets = sps_.short_term_sets;
        slice_.short_term = bits_.flag() ? sets[bits_.index(static_cast<int>(sets.size()))]
                                         : read_short_term_set(bits_, sets, true);
        if (sps_.long_term) {
            const int known = static_cast<int>(sps_.long_term_pictures.size());
            const int from_sps = known > 0 ? bits_.number(known) : 0;
            const int own = bits_.number(most_references - from_sps);
            read_long_term(from_sps, true);
            read_long_term(own, false);
        }
        slice_.used_pictures =
            static_cast<int>(std::ranges::count_if(slice_.short_term, &ShortTermPicture::used) +
                             std::ranges::count_if(slice_.long_term, &LongTermPicture::used));
        slice_.temporal_candidates = sps_.temporal_candidates && bits_.flag();
    }

    void read_long_term(int count, bool from_sps) {
        const auto& known = sps_.long_term_pictures;
        for (int cycles = 0; count > 0; --count) {
            LongTermPicture picture =
                from_sps ? known[bits_.index(static_cast<int>(known.size()))]
                         : LongTermPicture{bits_.fixed(sps_.order_count_bits), bits_.flag()};
            if (bits_.flag()) {
                cycles += bits_.number((1 << (32 - sps_.order_count_bits)) - cycles);
                picture.cycles = cycles;
            }
            slice_.long_term.push_back(picture);
        }
    }

    void read_inter_fields() {
        const bool two_lists = slice_.type == SliceType::b;
        read_lists(two_lists ? 2 : 1);
        slice_.no_second_mvd = two_lists && bits_.flag();
        slice_.swap_context_tables = pps_.has_cabac_init_flag && bits_.flag();
        if (slice_.temporal_candidates) {
            slice_.collocated_list = two_lists && !bits_.flag() ? 1 : 0;
            const int size = static_cast<int>(slice_.list_entries[slice_.collocated_list].size());
            if (size > 1) slice_.collocated_index = bits_.number(size - 1);
        }
        if (two_lists ? pps_.weighted_b : pps_.weighted_p) skip_weights();
        slice_.merge_candidates = 5 - bits_.number(4);
    }

    void read_lists(int lists) {
        const int pictures = slice_.used_pictures;
        require(pictures > 0, "a predicted slice has no reference");
        const bool own_sizes = bits_.flag();
        for (int list = 0; list < lists; ++list) {
            slice_.list_entries[list].resize(own_sizes ? bits_.number(most_references - 2) + 1
                                                       : pps_.list_sizes[list]);
        }
        for (int list = 0; list < lists; ++list) {
            const bool modified = pps_.list_modification && pictures > 1 && bits_.flag();
            for (int next = 0; int& entry : slice_.list_entries[list]) {
                entry = modified ? bits_.index(pictures) : next++ % pictures;
            }
        }
    }

    /// pred_weight_table()
    void skip_weights() {
        bits_.skip_numbers(2);
        for (const std::vector<int>& entries : slice_.list_entries) {
            const auto count_flags = [&] {
                const int flags = bits_.fixed(static_cast<int>(entries.size()));
                return std::popcount(static_cast<unsigned>(flags));
            };
            const int luma = count_flags();
            const int chroma = count_flags();
            bits_.skip_numbers(2 * luma + 4 * chroma);
        }
    }

    void skip_filter_fields() {
        bool deblocking = pps_.deblocking;
        if (pps_.deblocking_override && bits_.flag()) {
            deblocking = !bits_.flag();
            if (deblocking) bits_.skip_numbers(2);
        }
        if (pps_.filter_across_slices && (slice_.sao_luma || slice_.sao_chroma || deblocking)) {
            bits_.skip(1);
        }
    }

    BitReader& bits_;
    const Sps& sps_;
    const Pps& pps_;
    SliceHeader slice_;
};

}  // namespace

SegmentHeader::SegmentHeader(Bytes payload, const NalHeader& nal, const ParameterSets& sets) {
    BitReader bits(payload);
    const bool first = bits.flag();
    if (nal.is_random_access()) bits.skip(1);  // no_output_of_prior_pics_flag
    pps = sets.pps(bits);
    sps = sets.sps_of(*pps);
    const int ctus = sps->ctu_columns() * sps->ctu_rows();
    const bool dependent = !first && pps->dependent_segments && bits.flag();
    if (!first) address = bits.index(ctus);
    if (!dependent) slice = SliceFields(bits, *sps, *pps).read(nal);

    // Each substream starts where the one before it ends, so their offsets aren't needed.
    const std::size_t entry_points = pps->tiles || pps->wavefronts ? bits.number(ctus) : 0;
    if (entry_points > 0) bits.skip(entry_points * (bits.number(31) + 1));
    if (pps->header_extension) bits.skip(8 * bits.number(256));
    size = bits.align();
}

}  // namespace keyreel::hevc
