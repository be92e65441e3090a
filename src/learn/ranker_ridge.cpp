#include "learn/ranker_ridge.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/parallel_for.hpp"
#include "learn/kernels.hpp"

namespace keyreel::learn {
namespace {

/// The mean over the videos of each column's covariance with `signal(video)`, whose mean is 0.
template <class Signal>
std::vector<float> covariances(std::span<const RankedVideo* const> videos, int threads,
                               Signal signal) {
    const std::size_t columns = videos.front()->features->columns;
    Matrix each(videos.size(), columns);
    parallel_for(videos.size(), threads, [&](std::size_t index) {
        const Matrix& features = *videos[index]->features;
        const std::vector<double> values = signal(*videos[index]);
        for (std::size_t row = 0; row < features.rows; ++row) {
            add_scaled(each.row(index), values[row] / features.rows, features.row(row).data());
        }
    });
    std::vector<float> means(columns);
    for (std::size_t index = 0; index < each.rows; ++index) {
        add_scaled(means, 1.0F / each.rows, each.row(index).data());
    }
    return means;
}

}  // namespace

std::vector<double> centred_sums(const Matrix& features, std::span<const float> slopes) {
    std::vector<double> sums(features.rows);
    for (std::size_t row = 0; row < sums.size(); ++row) {
        sums[row] = dot(slopes, features.row(row).data());
    }
    const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
    for (double& sum : sums) sum -= total / sums.size();
    return sums;
}

// Conjugate gradients need some tens of passes over the rows, and no matrix of columns by columns.
void fit_ridge(std::span<const RankedVideo* const> videos, float penalty, std::span<float> slopes,
               int threads, const std::function<void()>& on_step) {
    constexpr int most_steps = 300;
    constexpr float tolerance = 1e-3F;
    const auto curvature_along = [&](std::span<const float> direction) {
        std::vector<float> product = covariances(videos, threads, [&](const RankedVideo& video) {
            return centred_sums(*video.features, direction);
        });
        add_scaled(product, penalty, direction.data());
        return product;
    };

    std::vector<float> residual =
        covariances(videos, threads, [](const RankedVideo& video) { return video.standings; });
    const float small_enough =
        std::max(tolerance * tolerance * dot(residual, residual.data()), 1e-20F);
    add_scaled(residual, -1, curvature_along(slopes).data());
    std::vector<float> direction = residual;
    float squares = dot(residual, residual.data());
    for (int step = 0; step < most_steps && squares > small_enough; ++step) {
        on_step();
        const std::vector<float> curvature = curvature_along(direction);
        const float stride = squares / dot(direction, curvature.data());
        add_scaled(slopes, stride, direction.data());
        add_scaled(residual, -stride, curvature.data());
        const float before = std::exchange(squares, dot(residual, residual.data()));
        for (std::size_t column = 0; column < direction.size(); ++column) {
            direction[column] = residual[column] + (squares / before * direction[column]);
        }
    }
}

}  // namespace keyreel::learn
