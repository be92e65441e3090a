#include "pretrained/networks.hpp"

#include "keyreel/error.hpp"

namespace keyreel::pretrained {

std::size_t width_of(Backbone backbone) {
    return std::array<std::size_t, 3>{512, 384, 4096}.at(static_cast<std::size_t>(backbone));
}

struct Embedder::State {};
Embedder::Embedder(Backbone, const RunOptions&) { throw OptionError("this is not built yet"); }
Embedder::~Embedder() = default;
Matrix Embedder::embed(std::span<const Image>) const { return {}; }

struct Detector::State {};
Detector::Detector(const RunOptions&) { throw OptionError("this is not built yet"); }
Detector::~Detector() = default;
std::vector<std::vector<Detection>> Detector::detect(std::span<const Image>) const { return {}; }

}  // namespace keyreel::pretrained
