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
            pairs_.push_back({static_cast<float>(picture[at]), static_cast<float>(background[at])});
        }
    }

    [[nodiscard]] ToneCurve fit(const ToneCurve& last) const {
        constexpr std::size_t fewest_pairs = 40;
        constexpr int most_rounds = 5;
        if (pairs_.size() < fewest_pairs) return last;

        ToneCurve curve = plain_gain();
        const float last_noise = noise_about(last);
        if (last_noise <= curve.noise_) curve = last;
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

    [[nodiscard]] ToneCurve plain_gain() const {
        const float gain = median_of(pairs_, [](Pair pair) { return pair.known / pair.seen; });
        ToneCurve curve;
        curve.middle_ = median_of(pairs_, &Pair::seen);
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
    std::array<std::uint8_t, 256> table{};
    float highest = 0;  // A parabola may turn back; light doesn't.
    for (int value = 0; value < 256; ++value) {
        const auto at = static_cast<float>(value);
        const float level = at < middle_ ? std::min((*this)(at), terms_[0]) : (*this)(at);
        highest = at < middle_ ? level : std::max(highest, level);
        table[value] = static_cast<std::uint8_t>(std::clamp(highest + 0.5F, 0.0F, 255.0F));
    }
    for (int at = 0; at < MotionPicture::cells; ++at) relit[at] = table[picture[at]];
    // A value that was cut off stands for any beyond it.
    for (int at = 0; at < MotionPicture::cells; ++at) {
        const std::uint8_t low = picture[at] > brightest_true ? background[at] : 0;
        const std::uint8_t high = picture[at] < darkest_true ? background[at] : 255;
        relit[at] = std::min(std::max(relit[at], low), high);
    }
}

bool share_their_edges(const MotionPicture::Plane& a, const MotionPicture::Plane& b) {
    double both = 0;
    double only_a = 0;
    double only_b = 0;
    for (int at = MotionPicture::width; at < MotionPicture::cells; ++at) {
        for (const int neighbour : {at - 1, at - MotionPicture::width}) {
            const int step_a = a[at] - a[neighbour];
            const int step_b = b[at] - b[neighbour];
            both += step_a * step_b;
            only_a += step_a * step_a;
            only_b += step_b * step_b;
        }
    }
    return both >= 0.7 * std::sqrt(only_a * only_b);
}

}  // namespace keyreel::segment
