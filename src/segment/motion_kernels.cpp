#include "segment/motion_kernels.hpp"

// The targets left out would compile the same loops again.
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SSE2 | HWY_ALL_NEON | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "segment/motion_kernels.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow that one.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace keyreel::segment::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::uint8_t, 32> bytes;
constexpr int lanes = hn::MaxLanes(bytes);
static_assert(MotionPicture::cells % lanes == 0);

void mark_unmatched(const MotionPicture::Colours& picture,
                    std::span<const MotionPicture::Colours> samples, MatchRadius radius, int needed,
                    MotionPicture::Plane& mask) {
    const auto chroma_radius = hn::Set(bytes, radius.chroma);
    for (int at = 0; at < MotionPicture::cells; at += lanes) {
        const auto y = hn::LoadU(bytes, &picture[0][at]);
        const auto cb = hn::LoadU(bytes, &picture[1][at]);
        const auto cr = hn::LoadU(bytes, &picture[2][at]);
        const auto luma_radius = hn::LoadU(bytes, &radius.luma[at]);
        auto lacking = hn::Set(bytes, static_cast<std::uint8_t>(needed));
        for (const MotionPicture::Colours& sample : samples) {
            const auto luma = hn::AbsDiff(y, hn::LoadU(bytes, &sample[0][at]));
            const auto chroma = hn::SaturatedAdd(hn::AbsDiff(cb, hn::LoadU(bytes, &sample[1][at])),
                                                 hn::AbsDiff(cr, hn::LoadU(bytes, &sample[2][at])));
            const auto matches = hn::And(hn::Le(luma, luma_radius), hn::Le(chroma, chroma_radius));
            lacking = hn::SaturatedSub(lacking, hn::IfThenElseZero(matches, hn::Set(bytes, 1)));
            if (hn::AllTrue(bytes, hn::Eq(lacking, hn::Zero(bytes)))) break;
        }
        hn::StoreU(hn::VecFromMask(bytes, hn::Ne(lacking, hn::Zero(bytes))), bytes, &mask[at]);
    }
}

void copy_marked(const MotionPicture::Colours& from, const MotionPicture::Plane& mask,
                 MotionPicture::Colours& to) {
    for (std::size_t plane = 0; plane < from.size(); ++plane) {
        for (int at = 0; at < MotionPicture::cells; at += lanes) {
            hn::StoreU(
                hn::IfVecThenElse(hn::LoadU(bytes, &mask[at]), hn::LoadU(bytes, &from[plane][at]),
                                  hn::LoadU(bytes, &to[plane][at])),
                bytes, &to[plane][at]);
        }
    }
}

}  // namespace
}  // namespace keyreel::segment::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace keyreel::segment {

HWY_EXPORT(mark_unmatched);
HWY_EXPORT(copy_marked);

void mark_unmatched(const MotionPicture::Colours& picture,
                    std::span<const MotionPicture::Colours> samples, MatchRadius radius, int needed,
                    MotionPicture::Plane& mask) {
    HWY_DYNAMIC_DISPATCH(mark_unmatched)(picture, samples, radius, needed, mask);
}

void copy_marked(const MotionPicture::Colours& from, const MotionPicture::Plane& mask,
                 MotionPicture::Colours& to) {
    HWY_DYNAMIC_DISPATCH(copy_marked)(from, mask, to);
}

}  // namespace keyreel::segment
#endif
