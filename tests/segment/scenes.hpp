#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "core/thumbnail.hpp"

// Made-up footage for the shot detector's tests.

namespace keyreel::test {

/// A shot's picture at each time, in seconds.
using Footage = std::function<Thumbnail(double)>;

/// An endless landscape with detail at every scale. Each seed gives an unrelated one.
class Scene {
public:
    explicit Scene(unsigned seed) {
        std::mt19937 random(seed);
        std::ranges::generate(knots_,
                              [&] { return (static_cast<float>(random() % 2001) / 1000) - 1; });
    }

    /// The view whose top left corner is at `left`, `top`, in luma cells.
    [[nodiscard]] Thumbnail view(double left = 0, double top = 0) const {
        Thumbnail picture;
        for (int i = 0; i < std::ssize(picture.luma); ++i) {
            const int row = i / Thumbnail::width;
            const int column = i % Thumbnail::width;
            const double x = left + column;
            const double y = top + row;
            picture.luma[i] =
                std::lround(120 + (20 * knots_[0]) + (45 * relief(x / 17, y / 17)) +
                            (30 * relief(x / 6, y / 6)) + (20 * relief(x / 2.3, y / 2.3)));
        }
        for (int i = 0; i < std::ssize(picture.cb); ++i) {
            const int row = i / Thumbnail::chroma_width;
            const int column = i % Thumbnail::chroma_width;
            const double x = (left + (2 * column)) / 11;
            const double y = (top + (2 * row)) / 11;
            picture.cb[i] = std::lround(128 + (15 * knots_[1]) + (15 * relief(x + 20, y)));
            picture.cr[i] = std::lround(128 + (15 * knots_[2]) + (15 * relief(x, y + 20)));
        }
        return picture;
    }

private:
    static constexpr int period = 128;

    /// From -1 to 1, and linear between whole coordinates.
    [[nodiscard]] double relief(double x, double y) const {
        const int left = static_cast<int>(std::floor(x));
        const int top = static_cast<int>(std::floor(y));
        const auto along = [&](int row) {
            const float* knots = &knots_[(row & (period - 1)) * period];
            return (knots[left & (period - 1)] * (left + 1 - x)) +
                   (knots[(left + 1) & (period - 1)] * (x - left));
        };
        return (along(top) * (top + 1 - y)) + (along(top + 1) * (y - top));
    }

    std::vector<float> knots_ = std::vector<float>(period * period);
};

/// A scene filmed with a pan of `speed` luma cells a second.
inline Footage pan(unsigned seed, double speed = 4) {
    return [scene = Scene(seed), speed](double seconds) { return scene.view(speed * seconds); };
}

inline Thumbnail plain(std::uint8_t luma, std::uint8_t cb = 128, std::uint8_t cr = 128) {
    Thumbnail picture;
    picture.luma.fill(luma);
    picture.cb.fill(cb);
    picture.cr.fill(cr);
    return picture;
}

inline Footage still(const Thumbnail& picture) {
    return [picture](double) { return picture; };
}

/// `a` with a `share` of `b` mixed in.
inline Thumbnail mixed(Thumbnail a, const Thumbnail& b, double share) {
    const auto cell = [share](int p, int q) { return std::lround(p + (share * (q - p))); };
    std::ranges::transform(a.luma, b.luma, a.luma.begin(), cell);
    std::ranges::transform(a.cb, b.cb, a.cb.begin(), cell);
    std::ranges::transform(a.cr, b.cr, a.cr.begin(), cell);
    return a;
}

/// `a` with the cells of `b` wherever `covered` says so of a luma cell's column and row.
inline Thumbnail patched(Thumbnail a, const Thumbnail& b,
                         const std::function<bool(int, int)>& covered) {
    for (int y = 0; y < Thumbnail::height; ++y) {
        for (int x = 0; x < Thumbnail::width; ++x) {
            if (covered(x, y)) {
                const int chroma = (y / 2 * Thumbnail::chroma_width) + (x / 2);
                a.luma[(y * Thumbnail::width) + x] = b.luma[(y * Thumbnail::width) + x];
                a.cb[chroma] = b.cb[chroma];
                a.cr[chroma] = b.cr[chroma];
            }
        }
    }
    return a;
}

inline Thumbnail pillarboxed(const Thumbnail& picture) {
    return patched(picture, plain(0), [](int x, int) { return x < 20 || x >= 44; });
}

inline Thumbnail letterboxed(const Thumbnail& picture) {
    return patched(picture, plain(0), [](int, int y) { return y < 4 || y >= 32; });
}

inline Thumbnail darkened(const Thumbnail& picture) { return mixed(picture, plain(0), 0.8); }

}  // namespace keyreel::test
