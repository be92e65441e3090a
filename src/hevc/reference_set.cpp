#include "hevc/reference_set.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace keyreel::hevc {
namespace {

int read_gap(BitReader& bits) { return bits.number(32767) + 1; }

ShortTermSet read_listed(BitReader& bits) {
    const int earlier = bits.number(most_references);
    const int later = bits.number(most_references - earlier);
    ShortTermSet set;
    for (const auto& [count, direction] : {std::pair{earlier, -1}, std::pair{later, 1}}) {
        for (int i = 0, offset = 0; i < count; ++i) {
            offset += direction * read_gap(bits);
            set.push_back({offset, bits.flag()});
        }
    }
    return set;
}

/// A choice among another picture's references and that picture itself.
ShortTermSet read_predicted(BitReader& bits, ShortTermSet candidates) {
    const int direction = bits.flag() ? -1 : 1;
    const int shift = direction * read_gap(bits);
    candidates.emplace_back();
    ShortTermSet set;
    for (const ShortTermPicture& candidate : candidates) {
        const bool used = bits.flag();
        const bool kept = used || bits.flag();
        const int offset = candidate.offset + shift;
        if (kept && offset != 0) set.push_back({offset, used});
    }
    require(set.size() <= most_references, "too many reference pictures");
    std::ranges::sort(set, {}, [](const ShortTermPicture& picture) {
        return std::pair{picture.offset > 0, std::abs(picture.offset)};
    });
    return set;
}

}  // namespace

ShortTermSet read_short_term_set(BitReader& bits, std::span<const ShortTermSet> known,
                                 bool in_slice_header) {
    if (known.empty() || !bits.flag()) return read_listed(bits);
    const int last = static_cast<int>(known.size()) - 1;
    return read_predicted(bits, known[last - (in_slice_header ? bits.number(last) : 0)]);
}

}  // namespace keyreel::hevc
