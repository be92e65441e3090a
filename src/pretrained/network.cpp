#include "pretrained/network.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string_view>

#include <fmt/format.h>

#include "core/module.hpp"
#include "core/threads.hpp"
#include "keyreel/error.hpp"
#include "neural/module.hpp"
#include "neural/pretrained.hpp"
#include "pretrained/integer_runner.hpp"

namespace keyreel::pretrained {
namespace {

using neural::FloatType;

/// What libtorch is to compute in. Absent: 16-bit integers, which need no libtorch.
std::optional<FloatType> float_type_for(Device device) {
    const char* variable = std::getenv("KEYREEL_PRECISION");
    std::string_view name = variable != nullptr ? variable : "";
    const bool on_cpu = device == Device::cpu;
    if (name.empty()) {
        if (!on_cpu) return FloatType::float32;
        name = neural::cpu_has_bfloat16() ? "bfloat16" : "int16";
    }
    if (name == "float32") return FloatType::float32;
    if (name == "bfloat16") return FloatType::bfloat16;
    if (name == "int16" && on_cpu) return {};
    throw OptionError("KEYREEL_PRECISION must be float32, bfloat16 or, on the CPU, int16");
}

const neural::Pretrained& libtorch() { return load_module<neural::Module>().pretrained(); }

}  // namespace

Network::Network(const Blueprint& blueprint, const RunOptions& run) {
    const std::optional<FloatType> type = float_type_for(run.device);
    if (type) libtorch().check(run.device);  // Before anything is downloaded.
    file_ = hub::fetch(blueprint.checkpoint, run);
    const bool is_cached = run.weights.empty();
    try {
        const WeightsFile weights(file_, blueprint.checkpoint.repository);
        if (is_cached && blueprint.xxh3) weights.check_hash(*blueprint.xxh3);
        const Graph graph = blueprint.build(weights);
        runner_ = type ? libtorch().prepare(graph, run.device, *type)
                       : integer_runner(graph, thread_count(run.threads));
    } catch (const InputError& error) {
        if (!is_cached) throw;
        throw InputError(fmt::format("{}; delete that file to have {} downloaded again",
                                     error.what(), blueprint.checkpoint.repository));
    }
}

std::vector<neural::Maps> Network::run(std::span<const neural::Maps> inputs) const {
    std::vector<neural::Maps> outputs = runner_->run(inputs);
    for (const neural::Maps& output : outputs) {
        if (!std::ranges::all_of(output.values, [](float value) { return std::isfinite(value); })) {
            throw InputError(fmt::format("{}: damaged: its network overflows", file_.string()));
        }
    }
    return outputs;
}

}  // namespace keyreel::pretrained
