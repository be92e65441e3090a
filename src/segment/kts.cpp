// Kernel temporal segmentation (Potapov, Douze, Harchaoui and Schmid, 2014).

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/matrix.hpp"
#include "core/progress.hpp"
#include "keyreel/keyshots.hpp"

namespace keyreel {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// `count` of the table's rows from `first` on, at unit length, as the columns of a matrix.
Matrix unit_vectors(const FeatureTable& table, std::size_t first, std::size_t count) {
    std::vector<double> squares(count);
    for (const auto& [name, values] : table.columns()) {
        for (std::size_t i = 0; i < count; ++i) {
            const double value = values[first + i];
            if (!std::isfinite(value)) {
                throw OptionError("KTS needs finite values, and column " + name + " has another");
            }
            squares[i] += value * value;
        }
    }
    Matrix vectors(table.columns().size(), count);
    for (std::size_t i = 0; i < count; ++i) {
        if (squares[i] == 0) continue;
        const double scale = 1 / std::sqrt(squares[i]);
        for (std::size_t axis = 0; axis < vectors.rows; ++axis) {
            vectors.row(axis)[i] =
                static_cast<float>(table.columns()[axis].values[first + i] * scale);
        }
    }
    return vectors;
}

/// Row `first`, column `last`: the scatter of the vectors from the one to the other, inclusive.
/// That is the trace of their Gram matrix, less its sum over their number.
Matrix scatters_of(const Matrix& vectors) {
    const std::size_t count = vectors.columns;
    Matrix scatters(count, count);
    std::vector<float> products(count);
    std::vector<double> traces(count);
    std::vector<double> sums(count);
    for (std::size_t first = count; first-- > 0;) {
        std::ranges::fill(products, 0.0F);
        for (std::size_t axis = 0; axis < vectors.rows; ++axis) {
            const std::span<const float> values = vectors.row(axis);
            const float own = values[first];
            if (own == 0) continue;
            for (std::size_t i = first; i < count; ++i) products[i] += own * values[i];
        }
        double border = -products[first];  // The new row and column share their corner.
        for (std::size_t last = first; last < count; ++last) {
            border += 2.0 * products[last];
            sums[last] += border;
            traces[last] += products[first];
            scatters.row(first)[last] = static_cast<float>(
                traces[last] - (sums[last] / static_cast<double>(last - first + 1)));
        }
    }
    return scatters;
}

/// In the units of the scatter. It rises with `changes`.
double penalty(std::size_t changes, std::size_t count) {
    const auto m = static_cast<double>(changes);
    return changes == 0 ? 0 : m / 2 * (std::log(static_cast<double>(count) / m) + 1);
}

/// For each last vector, the least scatter up to it with a given number of change points.
using Layer = std::vector<double>;

Layer with_one_more_change(const Layer& layer, const Matrix& scatters) {
    Layer next(layer.size(), infinity);
    for (std::size_t first = 1; first < layer.size(); ++first) {
        const double before = layer[first - 1];
        if (before == infinity) continue;
        const std::span<const float> scatter = scatters.row(first);
        for (std::size_t last = first; last < layer.size(); ++last) {
            next[last] = std::min(next[last], before + scatter[last]);
        }
    }
    return next;
}

/// Where the segment that ends at `last` best begins, with `layer` before it.
std::size_t best_start(const Layer& layer, const Matrix& scatters, std::size_t last) {
    const auto cost = [&](std::size_t first) {
        return layer[first - 1] + scatters.row(first)[last];
    };
    std::size_t best = last;
    for (std::size_t first = 1; first < last; ++first) {
        if (cost(first) < cost(best)) best = first;
    }
    return best;
}

std::vector<std::size_t> exact_change_points(const Matrix& scatters) {
    const std::size_t count = scatters.rows;
    std::vector<Layer> layers{Layer(scatters.row(0).begin(), scatters.row(0).end())};
    double least = layers.front().back();
    std::size_t best = 0;
    // Once the penalty alone is over the least cost so far, more change points can't win.
    for (std::size_t changes = 1; changes < count && penalty(changes, count) < least; ++changes) {
        layers.push_back(with_one_more_change(layers.back(), scatters));
        const double cost = layers.back().back() + penalty(changes, count);
        if (cost < least) {
            least = cost;
            best = changes;
        }
    }
    std::vector<std::size_t> points(best);
    for (std::size_t end = count; best-- > 0;) {
        end = points[best] = best_start(layers[best], scatters, end - 1);
    }
    return points;
}

}  // namespace

// The penalty for a change point depends on the segments' mean length, n / m, and not on n itself,
// so windows are cut about as finely as the whole would be.
std::vector<std::size_t> find_change_points(const FeatureTable& table, const RunOptions& run) {
    constexpr std::size_t window = max_exact_kts_rows;
    constexpr std::size_t margin = window / 8;  // So near a window's end, a cut is in doubt.
    Progress progress(run, "segmenting");
    std::vector<std::size_t> points;
    for (std::size_t first = 0; first < table.rows();) {
        progress.update(static_cast<double>(first) / static_cast<double>(table.rows()));
        const std::size_t count = std::min(window, table.rows() - first);
        const bool is_last = first + count == table.rows();
        std::size_t settled = 0;
        for (const std::size_t point :
             exact_change_points(scatters_of(unit_vectors(table, first, count)))) {
            if (!is_last && point > window - margin) break;
            points.push_back(first + point);
            settled = point;
        }
        if (is_last) break;
        // The next window begins with a segment, or else inside a long one.
        first += std::max(settled, window / 2);
    }
    return points;
}

}  // namespace keyreel
