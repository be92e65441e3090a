#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "core/module.hpp"
#include "keyreel/error.hpp"
#include "learn/format_one.hpp"
#include "learn/made_rows.hpp"
#include "learn/model.hpp"
#include "learn/sigmoid.hpp"
#include "neural/module.hpp"

namespace keyreel::learn {
namespace {

using Doubles = std::vector<double>;

/// Noise, in which a row is chosen if the first column was positive two rows before.
std::vector<Example> echoes(unsigned videos, std::size_t rows, unsigned seed) {
    std::vector<Example> examples;
    for (unsigned video = 0; video < videos; ++video) {
        Example& example = examples.emplace_back(made::rows(rows, 4, 100 * seed + video));
        for (std::size_t row = 0; row < rows; ++row) {
            example.targets[row] = row >= 2 && example.features.row(row - 2)[0] > 0 ? 1 : 0;
        }
    }
    return examples;
}

double accuracy(Learner learner, const Weights& weights, const std::vector<Example>& videos) {
    const auto predictor = make_predictor(learner, weights, 4);
    double right = 0;
    double rows = 0;
    for (const auto& [features, targets] : videos) {
        const Floats scores = predictor->predict(features, 1);
        for (std::size_t row = 0; row < scores.size(); ++row, ++rows) {
            if ((scores[row] > 0.5) == (targets[row] > 0.5)) ++right;
        }
    }
    return right / rows;
}

/// For two columns, with the names and sizes that docs/models.md gives.
Weights random_weights(Learner learner) {
    std::map<std::string, int> sizes{{"output.weight", 256}, {"output.bias", 1}};
    if (learner == Learner::cnn) {
        sizes["conv.weight"] = 256 * 2 * 5;
        sizes["conv.bias"] = 256;
    } else {
        sizes["output.weight"] = 50;
        for (const std::string layer : {"0", "1", "2", "3"}) {
            sizes["lstm.weight_ih_l" + layer] = 200 * (layer == "0" ? 2 : 50);
            sizes["lstm.weight_hh_l" + layer] = 200 * 50;
            sizes["lstm.bias_ih_l" + layer] = sizes["lstm.bias_hh_l" + layer] = 200;
        }
    }
    Weights weights;
    for (const auto& [name, size] : sizes) {
        Floats numbers = made::rows(1, size, weights.size()).features.values;
        for (float& number : numbers) number *= 0.25F;
        weights[name] = numbers;
    }
    return weights;
}

/// The matrix called `matrix` times `input`, plus the array called `bias`.
Doubles affine(const Weights& weights, const std::string& matrix, const std::string& bias,
               const Doubles& input) {
    const auto& offsets = std::get<Floats>(weights.at(bias));
    Doubles output(offsets.begin(), offsets.end());
    const float* weight = std::get<Floats>(weights.at(matrix)).data();
    for (double& sum : output) {
        for (const double value : input) sum += *weight++ * value;
    }
    return output;
}

Doubles plain_convolution(const Weights& weights, const Matrix& features, std::size_t row) {
    Doubles patch;
    for (std::size_t column = 0; column < features.columns; ++column) {
        for (std::size_t tap = row; tap < row + 5; ++tap) {
            const bool inside = tap >= 2 && tap - 2 < features.rows;
            patch.push_back(inside ? features.row(tap - 2)[column] : 0);
        }
    }
    Doubles filters = affine(weights, "conv.weight", "conv.bias", patch);
    for (double& value : filters) value = std::max(value, 0.0);
    return filters;
}

Doubles plain_lstm(const Weights& weights, const Matrix& features, std::size_t row) {
    std::vector<Doubles> hidden(4, Doubles(50));
    std::vector<Doubles> cells = hidden;
    for (std::size_t step = row < 16 ? 0 : row / 16 * 16 - 16; step <= row; ++step) {
        Doubles input(features.row(step).begin(), features.row(step).end());
        for (int layer = 0; layer < 4; ++layer) {
            const std::string n = std::to_string(layer);
            const Doubles x = affine(weights, "lstm.weight_ih_l" + n, "lstm.bias_ih_l" + n, input);
            const Doubles h =
                affine(weights, "lstm.weight_hh_l" + n, "lstm.bias_hh_l" + n, hidden[layer]);
            for (int unit = 0; unit < 50; ++unit) {
                const auto gate = [&](int at) { return x[50 * at + unit] + h[50 * at + unit]; };
                double& cell = cells[layer][unit];
                cell = sigmoid(gate(1)) * cell + sigmoid(gate(0)) * std::tanh(gate(2));
                hidden[layer][unit] = sigmoid(gate(3)) * std::tanh(cell);
            }
            input = hidden[layer];
        }
    }
    return hidden.back();
}

class Network : public testing::TestWithParam<Learner> {
protected:
    static FormatOne stored(const Weights& weights) {
        return {std::string(to_string(GetParam())), weights};
    }
};

TEST_P(Network, StoredInFormatOneScoresAsAPlainLoopDoes) {
    const Weights weights = random_weights(GetParam());
    const keyreel::Model model = open_model(stored(weights).bytes());
    const auto plain = GetParam() == Learner::lstm ? plain_lstm : plain_convolution;
    for (const std::size_t rows : {1, 3, 33, 2000}) {
        const Matrix features = made::rows(rows, 2, 1).features;
        const Floats scores = predict(model.content(), features, 1).values;
        ASSERT_EQ(scores.size(), rows);
        for (std::size_t row = 0; row < rows; row += rows < 100 ? 1 : 67) {
            const Doubles hidden = plain(weights, features, row);
            const double log_odds = affine(weights, "output.weight", "output.bias", hidden)[0];
            EXPECT_NEAR(scores[row], sigmoid(log_odds), 1e-4) << row << " of " << rows;
        }
        EXPECT_EQ(predict(model.content(), features, 3).values, scores);
    }
}

TEST_P(Network, LearnsARuleOverTimeFromThreeShortVideos) {
    const Weights weights = fit(GetParam(), echoes(3, 67, 1), {});
    EXPECT_GT(accuracy(GetParam(), weights, echoes(4, 300, 2)), 0.8);
}

TEST_P(Network, ScoresAtChanceWithShuffledLabels) {
    std::vector<Example> videos = echoes(10, 20, 3);
    for (unsigned video = 0; video < videos.size(); ++video) {
        std::ranges::shuffle(videos[video].targets, std::mt19937(video));
    }
    const Weights weights = fit(GetParam(), videos, {});
    EXPECT_NEAR(accuracy(GetParam(), weights, echoes(4, 500, 4)), 0.5, 0.06);
}

TEST_P(Network, StopsWhenProgressThrowsAndThenPredictsInAForkedProcess) {
    const auto stop_soon = [](double done) {
        if (done > 0.02) throw Cancelled();
    };
    const Example wide_enough_for_two_threads = made::rows(64, 600, 5);
    EXPECT_THROW(made::fitted(GetParam(), wide_enough_for_two_threads,
                              {.threads = 2, .progress = stop_soon}),
                 Cancelled);

    const auto predictor = make_predictor(GetParam(), random_weights(GetParam()), 2);
    const Matrix features = made::rows(100, 2, 6).features;
    const Floats scores = predictor->predict(features, 1);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(predictor->predict(features, 2) == scores ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

TEST_P(Network, RefusesWeightsOfAnotherSize) {
    const Weights whole = random_weights(GetParam());
    EXPECT_THROW(std::ignore = make_predictor(GetParam(), whole, 3), InputError);
    for (const auto& [name, array] : whole) {
        Weights weights = whole;
        std::get<Floats>(weights[name]).pop_back();
        EXPECT_THROW(std::ignore = make_predictor(GetParam(), weights, 2), InputError) << name;
    }
}

INSTANTIATE_TEST_SUITE_P(Learners, Network, testing::Values(Learner::lstm, Learner::cnn),
                         [](const auto& test) { return std::string(to_string(test.param)); });

TEST(Networks, LearnGradesAndFollowTheirSeed) {
    Example video = made::rows(200, 2, 7);
    for (std::size_t row = 0; row < 200; ++row) {
        const bool high = row % 3 == 0;
        video.features.row(row)[0] = high ? 2 : -1;
        video.targets[row] = high ? 0.7F : 0.2F;
    }
    const Weights weights = made::fitted(Learner::cnn, video);
    const Floats scores = make_predictor(Learner::cnn, weights, 2)->predict(video.features, 1);
    for (std::size_t row = 0; row < 200; ++row) EXPECT_NEAR(scores[row], video.targets[row], 0.1);
    EXPECT_TRUE(made::fitted(Learner::cnn, video, {.threads = 2}) == weights);
    EXPECT_FALSE(made::fitted(Learner::cnn, video, {.seed = 1}) == weights);
}

TEST(Networks, SayThatThereIsNoCuda) {
    EXPECT_THROW(std::ignore = fit(Learner::lstm, echoes(1, 9, 8), {.device = Device::cuda}),
                 OptionError);
}

TEST(Networks, TurnAFaultInLibtorchIntoOneLine) {
    try {
        std::ignore = load_module<neural::Module>().log_odds({.columns = 2}, Floats{1, 2, 3},
                                                             {1, 1, Floats{0, 0}});
        ADD_FAILURE() << "three weights passed for an LSTM";
    } catch (const Error& error) {
        EXPECT_EQ(std::string_view(error.what()).find('\n'), std::string_view::npos);
    }
}

}  // namespace
}  // namespace keyreel::learn
