#pragma once

#include "neural/pretrained_graph.hpp"
#include "neural/torch.hpp"

#include <mutex>

// Between steps a tensor is indexed as `Maps` are: by map, row, column and channel.

namespace keyreel::neural {

using Sizes = std::vector<std::int64_t>;

template <class... Size>
Sizes sizes_of(Size... size) {
    return {static_cast<std::int64_t>(size)...};
}

inline Sizes square_of(std::size_t side) { return sizes_of(side, side); }

/// These two change the order of the indices, and move no numbers.
inline at::Tensor channels_first(const at::Tensor& maps) { return maps.permute({0, 3, 1, 2}); }
inline at::Tensor channels_last(const at::Tensor& maps) { return maps.permute({0, 2, 3, 1}); }

/// A convolution or a linear layer in libtorch.
class TorchLayer {
public:
    TorchLayer(const op::Convolution& layer, at::Device device, at::ScalarType type);

    /// Several threads may call at once.
    at::Tensor run(at::TensorList operands);

private:
    /// With ordinary operators, on any device.
    [[nodiscard]] at::Tensor run_plainly(at::TensorList operands) const;
    /// These two add and activate in the same pass of oneDNN.
    at::Tensor run_fused_linear(at::TensorList operands);
    at::Tensor run_fused_convolution(at::TensorList operands);

    [[nodiscard]] at::Tensor activated(at::Tensor sums) const;

    /// oneDNN's layout depends on the maps' size. Given another, it lays them out at every call.
    at::Tensor weights_for(const at::Tensor& maps);

    bool linear_;
    bool fused_;
    Sizes padding_;
    Sizes stride_;
    op::Activation activation_;
    at::Tensor biases_;
    at::Tensor weights_;
    std::mutex mutex_;  ///< Guards the two below.
    at::Tensor laid_out_;
    Sizes laid_out_for_;
};

}  // namespace keyreel::neural
