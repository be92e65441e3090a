#include "hevc/random_headers.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <ranges>

namespace keyreel::hevc {
namespace {

constexpr int order_count_bits = 5;
constexpr int cycle = 1 << order_count_bits;
constexpr int gop = 8;

/// Main, with one temporal layer.
void write_profile(BitWriter& bits) {
    bits.fixed(8, 1);
    bits.fixed(32, 0x60000000);
    bits.fixed(48, 0x9000'0000'0000);
    bits.fixed(8, 120);
}

void write_buffer_sizes(BitWriter& bits) {
    bits.flag(true);
    bits.numbers({11, 3, 0});
}

Buffer write_vps() {
    BitWriter bits;
    bits.fixed(32, 0x0c01ffff);
    write_profile(bits);
    write_buffer_sizes(bits);
    bits.fixed(9, 0b000000'1'0'0);  // One layer set, no timing, no extension.
    return bits.unit(32);
}

/// The first list in its initial order has the earlier pictures first, the second list the later.
int place_in_list(const PlannedPicture& picture, int list) {
    int earlier = 0;
    int later = 0;
    for (const ShortTermPicture& other : picture.short_term) {
        (other.offset < 0 ? earlier : later) += other.used;
    }
    if (list == 0 || picture.collocated >= earlier + later) return picture.collocated;
    return picture.collocated < earlier ? picture.collocated + later : picture.collocated - earlier;
}

int count_used(const PlannedPicture& picture) {
    return static_cast<int>(std::ranges::count_if(picture.short_term, &ShortTermPicture::used) +
                            std::ranges::count_if(picture.long_term, &LongTermPicture::used));
}

}  // namespace

RandomHeaders::RandomHeaders(Dice& dice, bool tiles, bool wavefronts) : dice_(dice) {
    sps.log2_ctu = 4 + dice.below(3);
    sps.log2_min_part = dice.one_in(3) ? 4 : 3;
    sps.width = (3 << sps.log2_ctu) + (dice.below(3) << sps.log2_min_part);
    sps.height = (2 << sps.log2_ctu) + (dice.below(3) << sps.log2_min_part);
    sps.asymmetric_partitions = !dice.one_in(4);
    sps.pcm = Pcm{5 + dice.below(4), 1 + dice.below(8)};

    pps.tiles = tiles;
    pps.wavefronts = wavefronts;
    if (tiles) {
        pps.tile_columns.count = 2 + dice.below(2);
        pps.tile_rows.count = 1 + dice.below(2);
    }
    if (tiles && dice.one_in(2)) {
        pps.tile_columns.sizes.assign(pps.tile_columns.count - 1, 1);
        pps.tile_rows.sizes.assign(pps.tile_rows.count - 1, 1);
    }
    pps.extra_header_bits = dice.below(3);
    pps.header_extension = dice.one_in(2);
    pps.log2_merge_region = dice.one_in(2) ? 2 : 2 + dice.below(sps.log2_ctu - 1);
    plan_pictures();
}

void RandomHeaders::plan_pictures() {
    plan.emplace_back();
    std::map<int, bool> kept{{0, false}};  // Whether each is long-term.
    for (int at = 0; at < 15; ++at) {
        const int settled = at / 3 * gop;  // No picture to come is before this one.
        const int now = settled + std::array{gop, 3, 5}[at % 3];
        // Only the last may be hidden: a test needs the samples of every reference.
        PlannedPicture picture{now, at < 14 || dice_.one_in(2), {}, {}, !dice_.one_in(6)};
        while (kept.size() > 5) kept.erase(std::next(kept.begin(), dice_.below(4)));
        const bool with_cycles = settled + gop >= cycle || dice_.one_in(2);
        for (auto& [other, long_term] : kept | std::views::reverse) {
            long_term = long_term || (other < settled && dice_.one_in(4));
            const bool used = count_used(picture) == 0 || !dice_.one_in(5);
            if (long_term) {
                picture.long_term.push_back(
                    {other % cycle, used, with_cycles ? now / cycle - other / cycle : -1});
            } else {
                picture.short_term.push_back({other - now, used});
            }
        }
        std::ranges::sort(picture.short_term, {}, [](const ShortTermPicture& other) {
            return other.offset < 0 ? -other.offset : 1000 + other.offset;
        });
        picture.collocated = dice_.below(count_used(picture));
        plan.push_back(picture);
        kept[now] = false;
    }
}

Buffer RandomHeaders::parameter_sets() { return joined({write_vps(), write_sps(), write_pps()}); }

Buffer RandomHeaders::write_sps() {
    BitWriter bits;
    bits.fixed(8, 1);
    write_profile(bits);
    bits.numbers({0, 1, sps.width, sps.height});
    bits.flag(false);
    bits.numbers({0, 0, order_count_bits - 4});
    write_buffer_sizes(bits);
    bits.numbers({sps.log2_min_part - 3, sps.log2_ctu - sps.log2_min_part, 0, 2, 0, 0});
    for (const bool tool : {false, sps.asymmetric_partitions, false, true}) bits.flag(tool);
    const Pcm pcm = sps.pcm.value_or(Pcm{});
    bits.fixed(4, pcm.luma_bits - 1);
    bits.fixed(4, pcm.chroma_bits - 1);
    bits.numbers({sps.log2_min_part - 3, std::min(sps.log2_ctu, 5) - sps.log2_min_part});
    bits.flag(true);

    bits.number(plan.size());
    for (int picture = 0; picture < std::ssize(plan); ++picture) {
        write_short_term_set(bits, picture, false);
    }
    // The first picture as a long-term one, unused and used.
    bits.flag(true);
    bits.number(2);
    for (const int used : {0, 1}) bits.fixed(order_count_bits + 1, used);
    bits.fixed(4, 0b1000);  // Temporal candidates.
    return bits.unit(33);
}

Buffer RandomHeaders::write_pps() {
    BitWriter bits;
    bits.numbers({0, 0});
    bits.fixed(2, 0b11);  // Dependent segments and output flags.
    bits.fixed(3, pps.extra_header_bits);
    bits.fixed(2, 0b01);  // cabac_init_flag
    bits.numbers({0, 0, 0});
    bits.fixed(3, 0);
    bits.numbers({0, 0});
    bits.fixed(4, 0b1000);  // Chroma offsets in slices.
    bits.flag(pps.tiles);
    bits.flag(pps.wavefronts);
    if (pps.tiles) {
        bits.numbers({pps.tile_columns.count - 1, pps.tile_rows.count - 1});
        bits.flag(pps.tile_columns.sizes.empty());
        for (const int size : pps.tile_columns.sizes) bits.number(size - 1);
        for (const int size : pps.tile_rows.sizes) bits.number(size - 1);
        bits.flag(true);
    }
    bits.fixed(4, 0b1111);  // No deblocking, unless a slice says so.
    if (bits.flag(dice_.one_in(2))) {
        // Each scaling list is the standard one, a copy, or its own.
        for (int list = 0; list < 20; ++list) {
            const int values = list < 6 ? 16 : 64 + list / 12;
            if (!bits.flag(dice_.one_in(3))) {
                bits.number(dice_.below(list % 6 + 1));
                continue;
            }
            for (int value = 0; value < values; ++value) bits.signed_number(dice_.below(3));
        }
    }
    bits.flag(true);  // Lists may be modified.
    bits.number(pps.log2_merge_region - 2);
    bits.flag(pps.header_extension);
    bits.flag(false);
    return bits.unit(34);
}

/// Listed, or predicted from the set of the picture before.
void RandomHeaders::write_short_term_set(BitWriter& bits, int picture, bool in_slice_header) {
    const ShortTermSet& set = plan[picture].short_term;
    if (picture == 0 || !bits.flag(dice_.one_in(2))) {
        const auto earlier = std::ranges::count_if(set, [](auto one) { return one.offset < 0; });
        bits.number(earlier);
        bits.number(set.size() - earlier);
        for (int at = 0; at < std::ssize(set); ++at) {
            const int before = at == 0 || at == earlier ? 0 : set[at - 1].offset;
            bits.number(std::abs(set[at].offset - before) - 1);
            bits.flag(set[at].used);
        }
        return;
    }
    if (in_slice_header) bits.number(plan.size() - picture);
    const int shift = plan[picture - 1].order_count - plan[picture].order_count;
    bits.flag(shift < 0);
    bits.number(std::abs(shift) - 1);
    ShortTermSet candidates = plan[picture - 1].short_term;
    candidates.emplace_back();
    for (const ShortTermPicture& candidate : candidates) {
        const auto found =
            std::ranges::find(set, candidate.offset + shift, &ShortTermPicture::offset);
        if (!bits.flag(found != set.end() && found->used)) bits.flag(found != set.end());
    }
}

void RandomHeaders::write_long_term_pictures(BitWriter& bits, const PlannedPicture& picture) {
    const bool from_sps = !picture.long_term.empty() && picture.long_term[0].low_bits == 0;
    bits.number(from_sps);
    bits.number(picture.long_term.size() - from_sps);
    for (int at = 0; const LongTermPicture& other : picture.long_term) {
        if (at > 0 || !from_sps) bits.fixed(order_count_bits, other.low_bits);
        bits.flag(other.used);
        const int before = at > from_sps ? picture.long_term[at - 1].cycles : 0;
        if (bits.flag(other.cycles >= 0)) bits.number(other.cycles - before);
        ++at;
    }
}

SliceHeader RandomHeaders::write_slice_fields(BitWriter& bits, int picture) {
    const PlannedPicture& planned = plan[picture];
    SliceHeader slice;
    if (picture > 0 && !dice_.one_in(10))
        slice.type = dice_.one_in(4) ? SliceType::p : SliceType::b;
    bits.fixed(pps.extra_header_bits, 0);
    bits.number(static_cast<int>(slice.type));
    bits.flag(planned.shown);
    if (picture > 0) {
        bits.fixed(order_count_bits, planned.order_count % cycle);
        if (bits.flag(picture % 2 == 0)) {
            bits.index(static_cast<int>(plan.size()), picture);
        } else {
            write_short_term_set(bits, picture, true);
        }
        write_long_term_pictures(bits, planned);
        bits.flag(planned.temporal_candidates);
    }
    if (slice.type != SliceType::i) write_inter_fields(bits, planned, slice);
    slice.qp = dice_.below(52);
    for (const int offset : {slice.qp - 26, 2, -3}) bits.signed_number(offset);
    if (bits.flag(dice_.one_in(2))) bits.flag(true);  // No deblocking, said again.
    return slice;
}

void RandomHeaders::write_inter_fields(BitWriter& bits, const PlannedPicture& picture,
                                       SliceHeader& slice) {
    const int lists = slice.type == SliceType::b ? 2 : 1;
    const int used = count_used(picture);
    const int collocated_list = dice_.below(lists);
    const int collocated = place_in_list(picture, collocated_list);
    bits.flag(true);
    for (int list = 0; list < lists; ++list) {
        const int last = std::max(dice_.below(6), list == collocated_list ? collocated : 0);
        slice.list_entries[list].resize(last + 1);
        bits.number(last);
    }
    for (int list = 0; list < lists && used > 1; ++list) {
        if (!bits.flag(dice_.one_in(2))) continue;
        for (int at = 0; at < std::ssize(slice.list_entries[list]); ++at) {
            bits.index(used, at == collocated ? at % used : dice_.below(used));
        }
    }
    slice.no_second_mvd = lists == 2 && bits.flag(dice_.one_in(3));
    slice.swap_context_tables = bits.flag(dice_.one_in(2));
    if (picture.temporal_candidates) {
        if (lists == 2) bits.flag(collocated_list == 0);
        if (slice.list_entries[collocated_list].size() > 1) bits.number(collocated);
    }
    slice.merge_candidates = dice_.one_in(2) ? 5 : 1 + dice_.below(5);
    bits.number(5 - slice.merge_candidates);
}

}  // namespace keyreel::hevc
