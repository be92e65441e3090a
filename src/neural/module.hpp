#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "keyreel/recipe.hpp"
#include "neural/architecture.hpp"

// The interface of the module on libtorch: numbers in and out. It draws no random numbers.
// Whatever goes wrong inside libtorch comes out as a keyreel::Error.

namespace keyreel::neural {

/// Sequences of equal length, each on its own: the LSTM starts each from rest, and the convolution
/// sees zeros beyond its ends.
struct Windows {
    std::int64_t count = 0;
    std::int64_t length = 0;
    std::vector<float> values;  ///< By window, then row, then column.
};

/// Windows with what a network should make of each row.
struct Lesson {
    Windows windows;
    std::vector<float> targets;  ///< From 0 to 1.
    std::vector<float> shares;   ///< Of the loss, which is the cross-entropy.
};

/// A network under training. Use it on the thread that made it.
class Trainer {
public:
    virtual ~Trainer() = default;

    /// One step of Adam, with decoupled weight decay and a bounded gradient.
    virtual void learn(const Lesson& lesson, double rate) = 0;

    [[nodiscard]] virtual std::vector<float> weights() const = 0;
};

class Autoencoders;
class Pretrained;

/// What `Module::pretrained` and `Module::autoencoders` give. Only the module can call these.
[[nodiscard]] const Pretrained& pretrained_networks();
[[nodiscard]] const Autoencoders& torch_autoencoders();

/// `weights` are all of an architecture's parameters, one after another.
class Module {
public:
    static constexpr const char* module_name = "neural";

    virtual ~Module() = default;

    /// Throws OptionError if there is no such device.
    [[nodiscard]] virtual std::unique_ptr<Trainer> start_training(const Architecture& architecture,
                                                                  std::span<const float> weights,
                                                                  Device device,
                                                                  int threads) const = 0;

    /// For each row of each window. It works on the calling thread alone, so the result never
    /// depends on a thread count and a forked process needs none of its parent's threads.
    [[nodiscard]] virtual std::vector<float> log_odds(const Architecture& architecture,
                                                      std::span<const float> weights,
                                                      const Windows& windows) const = 0;

    [[nodiscard]] virtual const Pretrained& pretrained() const = 0;
    [[nodiscard]] virtual const Autoencoders& autoencoders() const = 0;
};

}  // namespace keyreel::neural
