#include "learn/trees.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "core/parallel_for.hpp"
#include "learn/odds.hpp"
#include "learn/weights.hpp"

namespace keyreel::learn {
namespace {

enum class Answers : std::uint8_t { probabilities, log_odds };

class Trees final : public Predictor {
public:
    Trees(const Weights& weights, std::size_t columns, Answers answers) : answers_(answers) {
        const auto& tested = checked_array<std::int32_t>(weights, "node_columns");
        const auto& values = checked_array<float>(weights, "node_values", tested.size());
        if (!std::in_range<Index>(tested.size())) refuse_array("node_columns", "is too long");
        nodes_.reserve(tested.size());
        std::vector<Index> open;  // Splits whose right branch is yet to come.
        for (Index at = 0; at < tested.size(); ++at) {
            if (at == 0 || tested[at - 1] == TreeNode::leaf) start_branch(at, open);
            if (tested[at] == TreeNode::leaf) {
                add_leaf(values[at]);
            } else if (tested[at] >= 0 && std::cmp_less(tested[at], columns)) {
                nodes_.push_back({.column = tested[at], .threshold = values[at]});
                open.push_back(at);
            } else {
                refuse_array("node_columns", "names a column that the features lack");
            }
        }
        if (roots_.empty() || !open.empty()) refuse_array("node_columns", "ends too soon");
    }

    [[nodiscard]] std::vector<float> predict(const Matrix& features, int threads) const override {
        // Large blocks use a tree many times while it is in the cache.
        const std::size_t block_rows =
            std::clamp<std::size_t>(block_count(features.rows, threads), group_rows, 1024);
        std::vector<float> scores(features.rows);
        parallel_blocks(
            features.rows, block_rows, threads, [&](std::size_t first, std::size_t end) {
                std::vector<double> sums(end - first);
                for (const Index root : roots_) {
                    for (std::size_t row = first; row < end; row += group_rows) {
                        add_answers(root, features.row(row).data(), features.columns,
                                    {&sums[row - first], std::min(group_rows, end - row)});
                    }
                }
                std::ranges::transform(sums, &scores[first], [&](double sum) {
                    return answers_ == Answers::log_odds ? to_probability(sum)
                                                         : sum / roots_.size();
                });
            });
        return scores;
    }

private:
    using Index = std::uint32_t;
    static constexpr std::size_t group_rows = 8;

    /// A split's left branch follows it. A leaf sends every row right, to itself.
    struct Node {
        std::int32_t column = 0;
        float threshold = -std::numeric_limits<float>::infinity();
        Index right = 0;
        float answer = 0;
    };

    void start_branch(Index at, std::vector<Index>& open) {
        if (open.empty()) {
            roots_.push_back(at);
        } else {
            nodes_[open.back()].right = at;
            open.pop_back();
        }
    }

    void add_leaf(float answer) {
        if (answers_ == Answers::probabilities && (answer < 0 || answer > 1)) {
            refuse_array("node_values", "holds a leaf outside 0 to 1");
        }
        nodes_.push_back({.right = static_cast<Index>(nodes_.size()), .answer = answer});
    }

    /// Walks a group of rows down one tree in step, without branches, so that their loads overlap.
    void add_answers(Index root, const float* rows, std::size_t columns,
                     std::span<double> sums) const {
        std::array<const float*, group_rows> values{};
        std::array<Index, group_rows> at{};
        for (std::size_t row = 0; row < group_rows; ++row) {
            values[row] = rows + std::min(row, sums.size() - 1) * columns;
            at[row] = root;
        }
        for (Index moved = 1; moved != 0;) {
            moved = 0;
            for (std::size_t row = 0; row < group_rows; ++row) {
                const Node& node = nodes_[at[row]];
                const Index goes_left = values[row][node.column] < node.threshold;
                moved |= node.right - at[row];
                at[row] = node.right + goes_left * (at[row] + 1 - node.right);
            }
        }
        for (std::size_t row = 0; row < sums.size(); ++row) sums[row] += nodes_[at[row]].answer;
    }

    Answers answers_;
    std::vector<Node> nodes_;
    std::vector<Index> roots_;
};

}  // namespace

Weights to_weights(std::span<const Tree> trees) {
    std::vector<std::int32_t> columns;
    std::vector<float> values;
    for (const Tree& tree : trees) {
        for (const TreeNode& node : tree) {
            columns.push_back(node.column);
            values.push_back(node.value);
        }
    }
    Weights weights;
    weights["node_columns"] = std::move(columns);
    weights["node_values"] = std::move(values);
    return weights;
}

std::unique_ptr<Predictor> forest_predictor(const Weights& weights, std::size_t columns) {
    return std::make_unique<Trees>(weights, columns, Answers::probabilities);
}

std::unique_ptr<Predictor> boosted_predictor(const Weights& weights, std::size_t columns) {
    return std::make_unique<Trees>(weights, columns, Answers::log_odds);
}

}  // namespace keyreel::learn
