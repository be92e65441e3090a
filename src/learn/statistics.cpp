#include "learn/statistics.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <unsupported/Eigen/SpecialFunctions>

namespace keyreel::learn {
namespace {

std::vector<double> mean_of(std::span<const std::span<const float>> rows) {
    std::vector<double> mean(rows.front().size());
    for (const auto row : rows) {
        for (std::size_t column = 0; column < mean.size(); ++column) mean[column] += row[column];
    }
    for (double& sum : mean) sum /= static_cast<double>(rows.size());
    return mean;
}

}  // namespace

Spread spread_of(std::span<const std::span<const float>> rows) {
    const std::vector<float> first(rows.front().begin(), rows.front().end());
    Spread spread{mean_of(rows), std::vector<double>(first.size()), first, first};
    for (const auto row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const double offset = row[column] - spread.mean[column];
            spread.deviation[column] += offset * offset;
            spread.least[column] = std::min(spread.least[column], row[column]);
            spread.greatest[column] = std::max(spread.greatest[column], row[column]);
        }
    }
    for (double& sum : spread.deviation) sum = std::sqrt(sum / static_cast<double>(rows.size()));
    return spread;
}

std::vector<std::span<const float>> rows_of(std::span<const Example> examples) {
    std::vector<std::span<const float>> rows;
    for (const Example& example : examples) {
        for (std::size_t row = 0; row < example.features.rows; ++row) {
            rows.push_back(example.features.row(row));
        }
    }
    return rows;
}

Scatter scatter_of(std::span<const Example> examples) {
    const auto rows = rows_of(examples);
    const std::vector<double> mean = mean_of(rows);
    std::vector<double> targets;
    for (const Example& example : examples) {
        targets.insert(targets.end(), example.targets.begin(), example.targets.end());
    }
    const double mean_target =
        std::accumulate(targets.begin(), targets.end(), 0.0) / static_cast<double>(rows.size());

    const std::size_t size = mean.size() + 1;
    constexpr std::size_t block_rows = 256;
    Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(size, size);
    Eigen::MatrixXd block(size, block_rows);  // An observation in each column.
    for (std::size_t first = 0; first < rows.size(); first += block_rows) {
        const std::size_t count = std::min(block_rows, rows.size() - first);
        for (std::size_t index = 0; index < count; ++index) {
            double* centred = block.col(index).data();
            std::ranges::transform(rows[first + index], mean, centred, std::minus<>());
            centred[size - 1] = targets[first + index] - mean_target;
        }
        sums.selfadjointView<Eigen::Lower>().rankUpdate(block.leftCols(count));
    }
    const Eigen::MatrixXd whole = sums.selfadjointView<Eigen::Lower>();
    return {rows.size(), size, {whole.data(), whole.data() + whole.size()}};
}

std::vector<float> first_component(const Scatter& scatter) {
    const std::size_t columns = scatter.size - 1;
    const Eigen::MatrixXd features =
        Eigen::MatrixXd::Map(scatter.sums.data(), scatter.size, scatter.size)
            .topLeftCorner(columns, columns);
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(features);
    const double* greatest = solver.eigenvectors().col(columns - 1).data();
    return {greatest, greatest + columns};
}

double term_p_value(double remaining, std::size_t freedom) {
    return Eigen::numext::betainc(static_cast<double>(freedom) / 2, 0.5,
                                  std::clamp(remaining, 0.0, 1.0));
}

}  // namespace keyreel::learn
