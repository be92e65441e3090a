#include "segment/motion_blobs.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "segment/motion_light.hpp"

namespace keyreel::segment {
namespace {

constexpr int grid_width = MotionPicture::width;
constexpr int grid_height = MotionPicture::height;

int colour_gap(const MotionPicture::Colours& colours, int a, int b) {
    int gap = 0;
    for (const MotionPicture::Plane& plane : colours) gap += std::abs(plane[a] - plane[b]);
    return gap;
}

/// Sums over the pairs of cells that lie on either side of a blob's cells.
struct BlobEvidence {
    int new_steps = 0;  ///< Those that the background in another light would not have.
    int outline = 0;
    int contrast_now = 0;  ///< Across the outline.
    int contrast_before = 0;
    EdgeLikeness edges;

    void add(const BlobScene& scene, int a, int b) {
        new_steps += unexplained_step(scene, a, b) > scene.least_step ? 1 : 0;
        for (int plane = 0; plane < 3; ++plane) {
            edges.add(scene.picture[plane], scene.background[plane], a, b);
        }
        if (scene.foreground[a] != 0 && scene.foreground[b] != 0) return;
        ++outline;
        contrast_now += colour_gap(scene.picture, a, b);
        contrast_before += colour_gap(scene.background, a, b);
    }

    /// What is left of the step from `a` to `b` when light, added or multiplied, is allowed for.
    static int unexplained_step(const BlobScene& scene, int a, int b) {
        const auto step = [&](const MotionPicture::Colours& colours, int plane) {
            return colours[plane][a] - colours[plane][b];
        };
        const auto level = [&](const MotionPicture::Colours& colours) {
            return colours[0][a] + colours[0][b] + 8;
        };
        int added = 0;
        int multiplied = 0;
        const float gain =
            static_cast<float>(level(scene.picture)) / static_cast<float>(level(scene.background));
        for (int plane = 0; plane < 3; ++plane) {
            const int now = step(scene.picture, plane);
            const int before = step(scene.background, plane);
            added += std::abs(now - before);
            multiplied += std::abs(now - static_cast<int>(static_cast<float>(before) * gain));
        }
        return std::min(added, multiplied);
    }
};

/// Whether a cell's value lies between those of the background at the corners of a square.
bool lies_between(const BlobScene& scene, int plane, int at, int left, int top, int side) {
    const int x = std::clamp((at % grid_width) + left, 0, grid_width - 1 - side);
    const int y = std::clamp((at / grid_width) + top, 0, grid_height - 1 - side);
    const std::uint8_t* known = &scene.background[plane][(y * grid_width) + x];
    const int below = side * grid_width;
    const auto [low, high] =
        std::minmax({known[0], known[side], known[below], known[below + side]});
    const int slack = (scene.least_step + high - low) / 2;
    return scene.picture[plane][at] >= low - slack && scene.picture[plane][at] <= high + slack;
}

/// Whether nearly all the blob is the background from `right` and `down`, and up to a cell further.
bool is_shifted_by(Blob blob, const BlobScene& scene, int right, int down) {
    // Colour has a grid of half the fineness.
    const int colour_right = right < 0 ? -2 : 0;
    const int colour_down = down < 0 ? -2 : 0;
    auto misfits_left = std::ssize(blob) / 6;
    for (const int at : blob) {
        const bool fits = lies_between(scene, 0, at, right, down, 1) &&
                          lies_between(scene, 1, at, colour_right, colour_down, 2) &&
                          lies_between(scene, 2, at, colour_right, colour_down, 2);
        if (!fits && --misfits_left < 0) return false;
    }
    return true;
}

bool is_shifted(Blob blob, const BlobScene& scene) {
    constexpr int reach = 2;
    for (int down = -reach; down < reach; ++down) {
        for (int right = -reach; right < reach; ++right) {
            if (is_shifted_by(blob, scene, right, down)) return true;
        }
    }
    return false;
}

}  // namespace

void for_each_blob(const MotionPicture::Plane& foreground, const std::function<void(Blob)>& visit) {
    constexpr int reach = 2;
    MotionPicture::Plane left = foreground;
    std::vector<std::int16_t> blob;
    const auto take = [&](int at) {
        if (left[at] == 0) return;
        left[at] = 0;
        blob.push_back(static_cast<std::int16_t>(at));
    };
    const std::uint8_t* seed = left.data();
    while ((seed = static_cast<const std::uint8_t*>(
                std::memchr(seed, 255, left.data() + left.size() - seed))) != nullptr) {
        blob.clear();
        take(static_cast<int>(seed - left.data()));
        for (std::size_t done = 0; done < blob.size();) {  // It grows meanwhile.
            const int cell = blob[done++];
            const int x = cell % grid_width;
            const int y = cell / grid_width;
            for (int row = std::max(y - reach, 0); row <= std::min(y + reach, grid_height - 1);
                 ++row) {
                const int last = (row * grid_width) + std::min(x + reach, grid_width - 1);
                for (int at = (row * grid_width) + std::max(x - reach, 0); at <= last; ++at)
                    take(at);
            }
        }
        visit(blob);
    }
}

BlobKind kind_of(Blob blob, const BlobScene& scene) {
    if (is_shifted(blob, scene)) return BlobKind::sway;
    BlobEvidence seen;
    for (const int at : blob) {
        const int x = at % grid_width;
        const int y = at / grid_width;
        // A cell with the background on both sides is itself the step.
        const auto weigh = [&](int a, int b) {
            seen.add(scene, scene.foreground[a] == 0 && scene.foreground[b] == 0 ? at : a, b);
        };
        if (x > 0 && x < grid_width - 1) weigh(at - 1, at + 1);
        if (y > 0 && y < grid_height - 1) weigh(at - grid_width, at + grid_width);
    }
    const bool shows_through = seen.edges.correlation() > (scene.light_is_steady ? 0.7 : 0.35);
    const bool has_outline =
        3 * seen.new_steps > seen.outline && seen.new_steps * seen.new_steps > std::ssize(blob);
    if (shows_through || !has_outline) return BlobKind::light;
    return 5 * seen.contrast_before > 6 * seen.contrast_now ? BlobKind::ghost : BlobKind::object;
}

double merit_of(Blob blob, const MotionPicture::Plane& detail) {
    int at_edge = 0;
    double steps = 0;
    for (const int at : blob) {
        const int x = at % grid_width;
        const int y = at / grid_width;
        at_edge += x == 0 || y == 0 || x == grid_width - 1 || y == grid_height - 1 ? 1 : 0;
        steps += detail[at] * detail[at];
    }
    const auto area = static_cast<double>(blob.size());
    const double cut_off = at_edge == 0 ? 0 : 0.5 + (4 * at_edge / std::sqrt(area));
    return area * std::pow(1 + (steps / area), 0.25) / (1 + cut_off);
}

}  // namespace keyreel::segment
