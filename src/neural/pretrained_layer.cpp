#include "neural/pretrained_layer.hpp"

#include "neural/pretrained.hpp"

#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/linear.h>

#include <array>
#include <optional>

namespace keyreel::neural {
namespace {

constexpr const char* onednn_convolution = "mkldnn::_convolution_pointwise";
constexpr const char* onednn_linear = "mkldnn::_linear_pointwise";

/// Some builds of libtorch have no oneDNN, and oneDNN does not emulate bfloat16.
bool suits_onednn(at::Device device, at::ScalarType type) {
    return device.is_cpu() && (type == at::kFloat || cpu_has_bfloat16()) &&
           c10::Dispatcher::singleton().findSchema({onednn_convolution, ""}).has_value();
}

/// oneDNN's operators have no header.
at::Tensor call_onednn(const char* name, const char* overload, torch::jit::Stack arguments) {
    c10::Dispatcher::singleton().findSchemaOrThrow(name, overload).callBoxed(arguments);
    return arguments.front().toTensor();
}

const char* onednn_name(op::Activation activation) {
    return std::array{"none", "relu", "gelu"}.at(static_cast<std::size_t>(activation));
}

auto no_scalars() { return c10::List<std::optional<at::Scalar>>(); }

}  // namespace

TorchLayer::TorchLayer(const op::Convolution& layer, at::Device device, at::ScalarType type)
    : linear_(layer.window == op::Window{}),
      fused_(suits_onednn(device, type)),
      padding_(square_of(layer.window.padding)),
      stride_(square_of(layer.window.stride)),
      activation_(layer.activation),
      biases_(borrow(layer.biases).clone().to(device, type)) {
    const std::size_t size = layer.window.size;
    const at::Tensor folded = borrow(layer.weights)
                                  .view(sizes_of(layer.outputs, layer.inputs, size, size))
                                  .mul(borrow(layer.factors).view({-1, 1, 1, 1}))
                                  .to(device, type);
    weights_ = linear_ ? folded.flatten(1) : folded.contiguous(at::MemoryFormat::ChannelsLast);
}

at::Tensor TorchLayer::run(at::TensorList operands) {
    if (!fused_) return run_plainly(operands);
    return linear_ ? run_fused_linear(operands) : run_fused_convolution(operands);
}

at::Tensor TorchLayer::run_plainly(at::TensorList operands) const {
    const at::Tensor sums = linear_
                                ? at::linear(operands[0], weights_, biases_)
                                : channels_last(at::conv2d(channels_first(operands[0]), weights_,
                                                           biases_, stride_, padding_));
    return activated(operands.size() > 1 ? sums.add_(operands[1]) : sums);
}

at::Tensor TorchLayer::run_fused_linear(at::TensorList operands) {
    const at::Tensor weights = weights_for(operands[0]);
    if (operands.size() > 1) {
        return activated(call_onednn(onednn_linear, "binary",
                                     {operands[0], operands[1], weights, biases_, "add"}));
    }
    return call_onednn(
        onednn_linear, "",
        {operands[0], weights, biases_, onednn_name(activation_), no_scalars(), "none"});
}

at::Tensor TorchLayer::run_fused_convolution(at::TensorList operands) {
    const at::Tensor maps = channels_first(operands[0]);
    const at::Tensor weights = weights_for(operands[0]);
    if (operands.size() == 1) {
        return channels_last(call_onednn(onednn_convolution, "",
                                         {maps, weights, biases_, padding_, stride_, square_of(1),
                                          1, onednn_name(activation_), no_scalars(), "none"}));
    }
    const c10::IValue absent;
    const bool rectify = activation_ == op::Activation::relu;
    const at::Tensor sums = channels_last(call_onednn(
        onednn_convolution, "binary",
        {maps, channels_first(operands[1]), weights, biases_, padding_, stride_, square_of(1), 1,
         "add", absent, rectify ? "relu" : absent, no_scalars(), absent}));
    return rectify ? sums : activated(sums);
}

at::Tensor TorchLayer::activated(at::Tensor sums) const {
    if (activation_ == op::Activation::relu) sums.relu_();
    if (activation_ == op::Activation::gelu) at::gelu_(sums);
    return sums;
}

at::Tensor TorchLayer::weights_for(const at::Tensor& maps) {
    const std::scoped_lock lock(mutex_);
    if (const Sizes size{maps.size(1), maps.size(2)}; size != laid_out_for_) {
        laid_out_ = linear_ ? call_onednn("mkldnn::_reorder_linear_weight", "",
                                          {weights_, maps.numel() / maps.size(3)})
                            : call_onednn("mkldnn::_reorder_convolution_weight", "",
                                          {weights_, padding_, stride_, square_of(1), 1,
                                           channels_first(maps).sizes().vec()});
        laid_out_for_ = size;
    }
    return laid_out_;
}

}  // namespace keyreel::neural
