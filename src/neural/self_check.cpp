// `neural_self_check [cuda]`: trains each network on that device, and scores it on the CPU. It
// needs nothing but the neural module, so it runs where the rest of keyreel is not built.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <random>
#include <string_view>

#include "core/module.hpp"
#include "neural/autoencoder.hpp"
#include "neural/module.hpp"

namespace keyreel::neural {
namespace {

/// Noise in one column. A row's target is the sign of the row before it.
Lesson echo_lesson(std::mt19937& random) {
    constexpr int count = 16;
    constexpr int length = 8;
    std::normal_distribution<float> normal;
    Lesson lesson{.windows = {count, length}};
    std::vector<float>& values = lesson.windows.values;
    for (int row = 0; row < count * length; ++row) {
        lesson.targets.push_back(row % length > 0 && values.back() > 0 ? 1 : 0);
        lesson.shares.push_back(1.0F / (count * length));
        values.push_back(normal(random));
    }
    return lesson;
}

/// The share of new rows that the trained network gets right.
double accuracy_after_training(const Architecture& architecture, Device device) {
    std::mt19937 random;  // NOLINT(bugprone-random-generator-seed): every run is to be the same.
    std::normal_distribution<float> initial(0, 0.2F);
    std::vector<float> weights;
    for (const Parameter& parameter : architecture.parameters()) {
        std::generate_n(std::back_inserter(weights), parameter.size(),
                        [&] { return initial(random); });
    }
    const auto& module = load_module<Module>();
    const auto trainer = module.start_training(architecture, weights, device, 1);
    for (int step = 0; step < 80; ++step) trainer->learn(echo_lesson(random), 0.005);

    const Lesson exam = echo_lesson(random);
    const std::vector<float> odds = module.log_odds(architecture, trainer->weights(), exam.windows);
    double right = 0;
    for (std::size_t row = 0; row < odds.size(); ++row) {
        if ((odds[row] > 0) == (exam.targets[row] > 0)) right += exam.shares[row];
    }
    return right;
}

bool learns(const char* name, Architecture::Kind kind, Device device) {
    const double accuracy = accuracy_after_training({kind, 1}, device);
    const bool passed = accuracy > 0.9;
    std::printf("%s: %.0f%% right: %s\n", name, 100 * accuracy, passed ? "passed" : "FAILED");
    return passed;
}

/// Random weights that keep a signal's size, and moments at rest.
AdamState random_autoencoder(AutoencoderShape shape) {
    std::mt19937 random;  // NOLINT(bugprone-random-generator-seed): every run is to be the same.
    AdamState state;
    for (const Parameter& parameter : shape.parameters()) {
        state.momenta.emplace_back(parameter.size());
        std::vector<float>& weights = state.weights.emplace_back(parameter.size());
        if (parameter.shape.size() == 1) continue;
        const float bound = std::sqrt(6.0F * parameter.shape.front() / parameter.size());
        std::uniform_real_distribution<float> initial(-bound, bound);
        std::ranges::generate(weights, [&] { return initial(random); });
    }
    state.squares = state.momenta;
    return state;
}

/// The mean absolute error of reconstructing `planes`.
double error_of(const Autoencoder& autoencoder, const std::vector<float>& planes) {
    const std::vector<float> rebuilt = autoencoder.decode(autoencoder.encode(planes));
    double sum = 0;
    for (std::size_t at = 0; at < planes.size(); ++at) sum += std::abs(rebuilt[at] - planes[at]);
    return sum / planes.size();
}

/// Two planes that are each other's negative, so that no constant output has an error under 1.
bool autoencoder_learns(Device device) {
    constexpr AutoencoderShape shape{18, 17};
    std::vector<float> planes(shape.pixels(), 1);
    planes.resize(2 * planes.size(), -1);
    const Autoencoders& autoencoders = load_module<Module>().autoencoders();
    const AdamState start = random_autoencoder(shape);
    const auto trainer = autoencoders.train(shape, start, 1, device);
    for (int step = 0; step < 80; ++step) {
        trainer->differentiate(0, planes, 1, {.gradient = 0.1, .guard = 1});
        for (std::size_t index = 0; index < start.weights.size(); ++index) {
            trainer->update(index, 0.001, step);
        }
    }
    const ParameterArrays weights = trainer->state().weights;
    const double there = error_of(*autoencoders.load(shape, weights, device), planes);
    const double on_cpu = error_of(*autoencoders.load(shape, weights, Device::cpu), planes);
    const bool passed = on_cpu < 0.85 && std::abs(there - on_cpu) < 0.01;
    std::printf("autoencoder: error %.3f, on the CPU %.3f: %s\n", there, on_cpu,
                passed ? "passed" : "FAILED");
    return passed;
}

}  // namespace
}  // namespace keyreel::neural

int main(int count, char** arguments) try {
    using keyreel::Device;
    using keyreel::neural::learns;
    using Kind = keyreel::neural::Architecture::Kind;
    const std::string_view name = count > 1 ? arguments[1] : "cpu";
    if (count > 2 || (name != "cpu" && name != "cuda")) {
        std::fputs("usage: neural_self_check [cpu|cuda]\n", stderr);
        return 2;
    }
    const Device device = name == "cuda" ? Device::cuda : Device::cpu;
    const bool lstm = learns("lstm", Kind::lstm, device);
    const bool cnn = learns("cnn", Kind::cnn, device);
    const bool autoencoder = keyreel::neural::autoencoder_learns(device);
    return lstm && cnn && autoencoder ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
