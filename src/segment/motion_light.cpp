#include "segment/motion_light.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/median.hpp"

namespace keyreel::segment {
namespace {

/// Beyond these the camera may have cut a value off.
constexpr int darkest_true = 4;
constexpr int brightest_true = 249;

bool is_clipped(int value) { return value < darkest_true || value > brightest_true; }

}  // namespace

/// Robust regression of the background's values on the picture's, over a lattice of cells.
class ToneFitter {
public:
    ToneFitter(const MotionPicture::Plane& picture, const MotionPicture::Plane& background,
               const MotionPicture::Plane& covered) {
        constexpr int stride = 23;  // Shares no factor with the width, so it visits every column.
        pairs_.reserve((MotionPicture::cells / stride) + 1);
        for (int at = 0; at < MotionPicture::cells; at += stride) {
            if (covered[at] != 0 || is_clipped(picture[at]) || is_clipped(background[at])) continue;
            add(picture[at], background[at]);
        }
        // A view that is all black, all white or all covered must still follow the light.
        constexpr std::size_t fewest_pairs = 40;
        if (pairs_.size() >= fewest_pairs) return;
        pairs_.clear();
        for (int at = 0; at < MotionPicture::cells; at += stride) add(picture[at], background[at]);
    }

    [[nodiscard]] ToneCurve fit(const ToneCurve& last) const {
        constexpr int most_rounds = 5;
        ToneCurve curve = plain_gain();
        const float last_noise = noise_about(last);
        if (last_noise <= curve.noise_) curve.terms_ = last.terms_about(curve.middle_);
        curve.noise_ = noise_about(curve);
        for (int round = 0; round < most_rounds; ++round) {
            const float before = curve.noise_;
            curve = refined(curve);
            if (curve.noise_ > (0.9F * before) - 0.1F) break;
        }
        return curve;
    }

private:
    struct Pair {
        float seen;
        float known;
    };

    void add(int seen, int known) {
        pairs_.push_back({static_cast<float>(std::max(seen, darkest_true)),
                          static_cast<float>(std::max(known, darkest_true))});
    }

    [[nodiscard]] ToneCurve plain_gain() const {
        const float gain = median_of(pairs_, [](Pair pair) { return pair.known / pair.seen; });
        ToneCurve curve;
        curve.middle_ = median_of(pairs_, &Pair::seen);
        curve.spread_ = 1.5F * median_of(pairs_, [&](Pair pair) {
                            return std::abs(pair.seen - curve.middle_);
                        });
        curve.terms_ = {gain * curve.middle_, gain * ToneCurve::unit, 0};
        curve.noise_ = noise_about(curve);
        return curve;
    }

    /// From the smallest two fifths of the errors, so that over half may belong to an object.
    [[nodiscard]] float noise_about(const ToneCurve& curve) const {
        constexpr float bins_per_level = 4;
        constexpr float quantile_in_deviations = 0.524F;
        std::array<int, 256> counts{};
        for (const auto [seen, known] : pairs_) {
            ++counts[std::min(static_cast<int>(std::abs(known - curve(seen)) * bins_per_level),
                              255)];
        }
        int bin = 0;
        for (auto left = std::ssize(pairs_) * 2 / 5; left > counts[bin]; ++bin) left -= counts[bin];
        return static_cast<float>(bin) / bins_per_level / quantile_in_deviations;
    }

    /// One step of least squares with Tukey's weights.
    [[nodiscard]] ToneCurve refined(ToneCurve curve) const {
        const float reach = std::clamp(5 * curve.noise_, 8.0F, 48.0F);
        std::array<double, 5> m{};  // Weighted sums of the powers of x,
        std::array<double, 3> r{};  // and of those times the error.
        for (const auto [seen, known] : pairs_) {
            const float error = known - curve(seen);
            const float nearness = std::max(0.0F, 1 - (error * error / (reach * reach)));
            const double x = (seen - curve.middle_) / ToneCurve::unit;
            double term = nearness * nearness;
            for (std::size_t power = 0; power < m.size(); ++power, term *= x) {
                m[power] += term;
                if (power < r.size()) r[power] += term * error;
            }
        }
        // In a picture of few tones the slope and the bend are drawn to those of a plain gain.
        constexpr double pull = 2;
        r[1] += pull * ((curve.gain() * ToneCurve::unit) - curve.terms_[1]);
        r[2] -= pull * curve.terms_[2];
        const std::array<double, 3> a{m[0] + pull, m[1], m[2]};
        const std::array<double, 3> b{m[1], m[2] + pull, m[3]};
        const std::array<double, 3> c{m[2], m[3], m[4] + pull};
        const double whole = determinant(a, b, c);
        curve.terms_[0] += static_cast<float>(determinant(r, b, c) / whole);
        curve.terms_[1] += static_cast<float>(determinant(a, r, c) / whole);
        curve.terms_[2] += static_cast<float>(determinant(a, b, r) / whole);
        curve.noise_ = noise_about(curve);
        return curve;
    }

    static double determinant(const std::array<double, 3>& a, const std::array<double, 3>& b,
                              const std::array<double, 3>& c) {
        return (a[0] * ((b[1] * c[2]) - (b[2] * c[1]))) - (a[1] * ((b[0] * c[2]) - (b[2] * c[0]))) +
               (a[2] * ((b[0] * c[1]) - (b[1] * c[0])));
    }

    std::vector<Pair> pairs_;
};

ToneCurve ToneCurve::fit(const MotionPicture::Plane& picture,
                         const MotionPicture::Plane& background,
                         const MotionPicture::Plane& covered, const ToneCurve& last) {
    return ToneFitter(picture, background, covered).fit(last);
}

void ToneCurve::apply(const MotionPicture::Plane& picture, const MotionPicture::Plane& background,
                      MotionPicture::Plane& relit) const {
    const std::array<float, 256> levels = tabulated();
    // A value near either end may have been cut off, and then stands for any beyond it.
    std::array<std::uint8_t, 256> lowest{};
    std::array<std::uint8_t, 256> highest{};
    for (int value = 0; value < 256; ++value) {
        const float level = std::clamp(levels[value], 0.0F, 255.0F);
        const float too_dark = std::clamp(static_cast<float>(10 - value) / 8, 0.0F, 1.0F);
        const float too_bright = std::clamp(static_cast<float>(value - 228) / 22, 0.0F, 1.0F);
        lowest[value] = std::lround(std::lerp(level, 0.0F, too_dark));
        highest[value] = std::lround(std::lerp(level, 255.0F, too_bright));
    }
    for (int at = 0; at < MotionPicture::cells; ++at) {
        relit[at] = std::clamp(background[at], lowest[picture[at]], highest[picture[at]]);
    }
}

/// Beyond the tones that it was fitted to a parabola flattens or turns back, and would hide a
/// bright or dark object. So its slope is kept near that of a plain gain.
std::array<float, 256> ToneCurve::tabulated() const {
    const auto rise_to = [&](int value) {
        const auto at = static_cast<float>(value);
        return std::clamp((*this)(at) - (*this)(at - 1), 0.6F * std::abs(gain()),
                          2 * std::abs(gain()));
    };
    std::array<float, 256> levels{};
    const auto middle = static_cast<int>(middle_);
    levels[middle] = terms_[0];
    for (int value = middle + 1; value < 256; ++value)
        levels[value] = levels[value - 1] + rise_to(value);
    for (int value = middle; value > 0; --value) levels[value - 1] = levels[value] - rise_to(value);
    return levels;
}

std::array<float, 3> ToneCurve::terms_about(float middle) const {
    return {(*this)(middle), terms_[1] + (2 * terms_[2] * (middle - middle_) / unit), terms_[2]};
}

float ToneCurve::distance_from(const ToneCurve& other) const {
    float sum = 0;
    for (const float value : {middle_ - spread_, middle_, middle_ + spread_}) {
        sum += std::abs((*this)(value)-other(value));
    }
    return sum / 3;
}

double EdgeLikeness::correlation() const {
    return static_cast<double>(both_) /
           std::sqrt(static_cast<double>(first_ + 1) * static_cast<double>(second_ + 1));
}

bool share_their_edges(const MotionPicture::Plane& a, const MotionPicture::Plane& b) {
    EdgeLikeness edges;
    for (int at = MotionPicture::width; at < MotionPicture::cells; ++at) {
        edges.add(a, b, at, at - 1);
        edges.add(a, b, at, at - MotionPicture::width);
    }
    return edges.correlation() > 0.6;
}

}  // namespace keyreel::segment
