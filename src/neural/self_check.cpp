// `neural_self_check [cuda]`: trains each network on that device, and scores it on the CPU. It
// needs nothing but the neural module, so it runs where the rest of keyreel is not built.

#include <algorithm>
#include <cstdio>
#include <exception>
#include <random>
#include <string_view>

#include "core/module.hpp"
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
    return lstm && cnn ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
