#pragma once

#include <array>
#include <cstdint>

#include "core/thumbnail.hpp"
#include "segment/shot_measures.hpp"

namespace keyreel::segment {

/// The change from one picture to another, in Y, Cb and Cr, all at the size of the chroma.
class Change {
public:
    /// All of the change.
    [[nodiscard]] static Change whole(const Thumbnail& from, const Thumbnail& to);

    /// What is left of the change after taking out all that small motions explain. A dissolve
    /// changes each spot in place, so nearly all of it is left; of a pan or a walker, little is.
    [[nodiscard]] static Change in_place(const Thumbnail& from, const Thumbnail& to);

    /// The change within `area`, less each plane's mean, which a camera's exposure also alters.
    [[nodiscard]] Change centred(Area area) const;

    /// The dot product.
    [[nodiscard]] float along(const Change& direction) const;

    /// In quarter levels, which keeps every dot product of a plane within 32 bits.
    using Plane = std::array<std::int16_t, Thumbnail::chroma_cells>;
    using Planes = std::array<Plane, 3>;

private:
    Change() = default;
    Change(const Planes& from, const Planes& to);

    Planes planes_{};
};

}  // namespace keyreel::segment
