#pragma once

#include <cstdint>
#include <memory>

#include "keyreel/method.hpp"
#include "neural/pretrained_graph.hpp"

namespace keyreel::neural {

enum class FloatType : std::uint8_t { float32, bfloat16 };

/// Whether the processor multiplies bfloat16 numbers itself. libtorch can emulate that, slowly.
[[nodiscard]] inline bool cpu_has_bfloat16() {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512bf16");
#else
    return false;
#endif
}

/// The part of the neural module that runs pretrained networks.
class Pretrained {
public:
    virtual ~Pretrained() = default;

    /// Throws OptionError if there is no such device.
    virtual void check(Device device) const = 0;

    [[nodiscard]] virtual std::unique_ptr<Runner> prepare(const Graph& graph, Device device,
                                                          FloatType type) const = 0;
};

}  // namespace keyreel::neural
