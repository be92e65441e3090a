#include "hevc/reference_pictures.hpp"

#include <algorithm>
#include <utility>

namespace keyreel::hevc {

ReferencePictures::Kept ReferencePictures::find(std::int64_t order_count, std::int64_t mask,
                                                bool long_term) const {
    for (const Kept& kept : kept_) {
        if ((kept.order_count & mask) == order_count && (long_term || !kept.long_term)) {
            return {kept.order_count, long_term, kept.field, kept.missing};
        }
    }
    return {.order_count = order_count, .long_term = long_term, .missing = true};
}

void ReferencePictures::start_picture(const CodedPicture& picture, const SliceHeader& header) {
    constexpr std::int64_t all_bits = -1;
    const std::int64_t now = picture.order_count;
    std::vector<Kept> kept;
    std::vector<Used> used;
    const auto keep = [&](const Kept& other, bool is_used) {
        kept.push_back(other);
        if (!is_used) return;
        const std::int64_t distance = now - other.order_count;
        require(distance != 0 && std::in_range<std::int16_t>(distance),
                "a reference is at an impossible distance");
        const bool fits = other.field && other.field->width == picture.sps->width &&
                          other.field->height == picture.sps->height;
        used.push_back({{static_cast<std::int16_t>(distance), other.long_term},
                        fits ? other.field : nullptr,
                        other.missing});
    };

    for (const ShortTermPicture& other : header.short_term) {
        keep(find(now + other.offset, all_bits, false), other.used);
    }
    const auto short_term = std::ssize(used);
    const auto earlier =
        std::ranges::count_if(used, [](const Used& one) { return one.reference.distance > 0; });
    const std::int64_t cycle = 1 << picture.sps->order_count_bits;
    for (const LongTermPicture& other : header.long_term) {
        const std::int64_t high_bits = now - header.order_count_low_bits - other.cycles * cycle;
        keep(other.cycles < 0 ? find(other.low_bits, cycle - 1, true)
                              : find(high_bits + other.low_bits, all_bits, true),
             other.used);
    }

    kept.push_back({now, false, picture.field});
    kept_ = std::move(kept);
    used_[0] = used;
    std::rotate(used.begin(), used.begin() + earlier, used.begin() + short_term);
    used_[1] = std::move(used);
}

void ReferencePictures::resolve(Slice& slice) const {
    const SliceHeader& header = slice.header;
    require(header.used_pictures == std::ssize(used_[0]), "slices differ in their references");
    for (int list = 0; list < 2; ++list) {
        for (const int entry : header.list_entries[list]) {
            slice.lists[list].push_back(used_[list][entry].reference);
            slice.lacks_reference |= used_[list][entry].missing;
        }
    }
    if (header.temporal_candidates && header.type != SliceType::i) {
        const int list = header.collocated_list;
        slice.collocated = used_[list][header.list_entries[list][header.collocated_index]].field;
    }
}

}  // namespace keyreel::hevc
