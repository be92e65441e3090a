#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>
#include <random>

#include "core/module.hpp"
#include "core/parallel_for.hpp"
#include "learn/each_instruction_set.hpp"
#include "neural/module.hpp"
#include "neural/pretrained.hpp"
#include "pretrained/integer_runner.hpp"

namespace keyreel::pretrained {
namespace {

namespace op = neural::op;
using neural::FloatType;
using neural::Graph;
using neural::Maps;
using neural::MapShape;

/// The length of the difference, as a share of the length of `expected`.
double relative_gap(std::span<const float> found, std::span<const float> expected) {
    EXPECT_EQ(found.size(), expected.size());
    double gaps = 0;
    double squares = 1e-20;
    for (std::size_t at = 0; at < std::min(found.size(), expected.size()); ++at) {
        gaps += std::pow(found[at] - expected[at], 2);
        squares += std::pow(expected[at], 2);
    }
    return std::sqrt(gaps / squares);
}

class Runners : public testing::Test {
protected:
    std::vector<float> noise(std::size_t count, float deviation = 1) {
        std::normal_distribution<float> normal(0, deviation);
        std::vector<float> numbers(count);
        std::ranges::generate(numbers, [&] { return normal(random_); });
        return numbers;
    }

    Maps noisy_maps(MapShape shape) { return {shape, noise(shape.size())}; }

    std::size_t from_one_to(std::size_t most) { return 1 + random_() % most; }

    op::Convolution layer(std::size_t inputs, std::size_t outputs, op::Window window = {},
                          op::Activation activation = op::Activation::none) {
        const std::size_t depth = inputs * window.size * window.size;
        const auto& weights = weights_.emplace_back(noise(outputs * depth, 1 / std::sqrt(depth)));
        return {inputs, outputs, window, activation, weights, noise(outputs), noise(outputs)};
    }

    /// It has every kind of operation, and takes maps of three channels.
    Graph small_transformer() {
        using enum op::Activation;
        return {{{op::Input{}},
                 {layer(3, 32, {5, 2, 2}, relu), {0}},
                 {op::MaxPool{{3, 2, 1}}, {1}},
                 {layer(32, 32, {3, 1, 1}, relu), {2, 2}},
                 {op::Constant{32, noise(64)}},
                 {op::Join{}, {4, 3}},
                 {op::LayerNorm{noise(32), noise(32), 1e-5F}, {5}},
                 {layer(32, 32, {}, gelu), {6}},
                 {op::Attention{2}, {4, 6, 7}},
                 {layer(32, 32), {8, 4}},
                 {op::Sum{}, {9, 8}},
                 {op::FirstPixel{}, {10}},
                 {op::Mean{}, {3}}},
                {10, 11, 12}};
    }

private:
    std::mt19937 random_;  // NOLINT(bugprone-random-generator-seed): every run is to be the same.
    std::deque<std::vector<float>> weights_;
};

/// One output of a convolution, before its factor and bias, by the definition.
double window_sum(const op::Convolution& layer, const Maps& input, std::size_t map, std::size_t row,
                  std::size_t column, std::size_t output) {
    const auto [size, stride, padding] = layer.window;
    const auto [count, height, width, channels] = input.shape;
    double sum = 0;
    for (std::size_t cell = 0; cell < size * size; ++cell) {
        const std::size_t y = row * stride + cell / size - padding;
        const std::size_t x = column * stride + cell % size - padding;
        for (std::size_t channel = 0; y < height && x < width && channel < channels; ++channel) {
            sum += double{input.values[((map * height + y) * width + x) * channels + channel]} *
                   layer.weights[(output * channels + channel) * size * size + cell];
        }
    }
    return sum;
}

std::vector<float> convolved(const op::Convolution& layer, const Maps& input, const Maps& addends) {
    const auto [count, height, width, outputs] = addends.shape;
    std::vector<float> results = addends.values;
    for (std::size_t at = 0; at < results.size(); ++at) {
        const std::size_t pixel = at / outputs;
        const std::size_t output = at % outputs;
        float& x = results[at];
        x += layer.biases[output] +
             layer.factors[output] * window_sum(layer, input, pixel / width / height,
                                                pixel / width % height, pixel % width, output);
        if (layer.activation == op::Activation::relu) x = std::max(x, 0.0F);
        if (layer.activation == op::Activation::gelu) x *= std::erfc(-x / std::numbers::sqrt2) / 2;
    }
    return results;
}

TEST_F(Runners, IntegerConvolutionsFollowTheDefinition) {
    for (int trial = 0; trial < 40; ++trial) {
        SCOPED_TRACE(trial);
        const bool tiled = trial % 4 == 0;
        const std::size_t size = tiled ? 3 : 2 * from_one_to(3) - 1;
        const op::Window window{size, tiled ? 1 : from_one_to(2), size / 2};
        const op::Convolution convolution =
            layer(tiled ? 32 : from_one_to(19), tiled ? 32 * from_one_to(2) : from_one_to(40),
                  window, static_cast<op::Activation>(trial % 3));
        const MapShape shape{from_one_to(3), from_one_to(11), from_one_to(11), convolution.inputs};
        const std::array inputs{noisy_maps(shape),
                                noisy_maps({shape.count, window.places(shape.height),
                                            window.places(shape.width), convolution.outputs})};
        const Graph graph{{{op::Input{0}}, {op::Input{1}}, {convolution, {0, 1}}}, {2}};
        const std::vector<float> expected = convolved(convolution, inputs[0], inputs[1]);
        learn::for_each_instruction_set([&] {
            EXPECT_LT(relative_gap(integer_runner(graph, 1)->run(inputs)[0].values, expected),
                      1e-3);
        });
    }
}

TEST_F(Runners, IntegerSumsNeitherOverflowNorVanish) {
    // A row that is parallel to the weights has the greatest sum that there can be.
    for (const std::size_t depth : {1, 2, 25'088}) {
        for (const float value : {-1e9F, 1e-9F, 0.0F, 3.0F}) {
            const std::vector<float> weights(depth, -0.5F);
            const op::Convolution sum{depth, 1, {}, op::Activation::none, weights, {1}, {0}};
            const std::array inputs{Maps{{1, 1, 1, depth}, std::vector(depth, value)}};
            const Graph graph{{{op::Input{}}, {sum, {0}}}, {1}};
            const float expected = -0.5F * value * depth;
            EXPECT_NEAR(integer_runner(graph, 1)->run(inputs)[0].values.at(0), expected,
                        std::abs(expected) * 0.005);
        }
    }
}

TEST_F(Runners, IntegersAndBfloat16AgreeWithFloat32AtChangingSizes) {
    const Graph graph = small_transformer();
    const neural::Pretrained& libtorch = load_module<neural::Module>().pretrained();
    const auto floats = libtorch.prepare(graph, Device::cpu, FloatType::float32);
    const auto halves = libtorch.prepare(graph, Device::cpu, FloatType::bfloat16);
    for (const MapShape shape : {MapShape{2, 21, 34, 3}, {1, 5, 9, 3}, {3, 40, 7, 3}}) {
        const std::array inputs{noisy_maps(shape)};
        const std::vector<Maps> expected = floats->run(inputs);
        const auto expect_within = [&](const neural::Runner& runner, double gap) {
            const std::vector<Maps> found = runner.run(inputs);
            for (std::size_t at = 0; at < graph.outputs.size(); ++at) {
                EXPECT_LT(relative_gap(found.at(at).values, expected.at(at).values), gap);
                EXPECT_EQ(found[at].shape.area(), expected[at].shape.area());
            }
        };
        expect_within(*halves, 0.05);
        learn::for_each_instruction_set([&] { expect_within(*integer_runner(graph, 2), 0.002); });
    }
}

TEST_F(Runners, AnIntegerResultIsTheSameInAnyBatchOnAnyThread) {
    const auto runner = integer_runner(small_transformer(), 1);
    const std::array batch{noisy_maps({7, 30, 22, 3})};
    const std::vector<float> together = runner->run(batch)[0].values;
    const auto share_of = [](const std::vector<float>& numbers, std::size_t map) {
        const std::size_t size = numbers.size() / 7;
        return std::vector(numbers.begin() + map * size, numbers.begin() + (map + 1) * size);
    };
    parallel_for(7, 4, [&](std::size_t map) {
        const std::array alone{Maps{{1, 30, 22, 3}, share_of(batch[0].values, map)}};
        EXPECT_EQ(runner->run(alone)[0].values, share_of(together, map));
    });
}

}  // namespace
}  // namespace keyreel::pretrained
