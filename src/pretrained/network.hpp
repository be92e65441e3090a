#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "hub/hub.hpp"
#include "keyreel/analysis.hpp"
#include "pretrained/graph_builder.hpp"

namespace keyreel::pretrained {

/// A network's weights, and the graph that they belong in.
struct Blueprint {
    hub::Checkpoint checkpoint;
    Graph (*build)(const WeightsFile&) = nullptr;

    /// Of a pinned checkpoint's file. Unlike its SHA-256, it is quick enough to check at each use.
    std::optional<std::uint64_t> xxh3;
};

/// A network, loaded in the arithmetic that suits `run.device` or that KEYREEL_PRECISION names.
class Network {
public:
    /// Throws InputError, OptionError, OutputError and Cancelled.
    Network(const Blueprint& blueprint, const RunOptions& run);

    /// As `Runner::run`. Throws InputError if the weights turn out to be damaged.
    [[nodiscard]] std::vector<neural::Maps> run(std::span<const neural::Maps> inputs) const;

private:
    std::filesystem::path file_;
    std::unique_ptr<neural::Runner> runner_;
};

}  // namespace keyreel::pretrained
