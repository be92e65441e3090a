#pragma once

// What every file of the module begins with. <torch/torch.h> would take several times as long to
// compile as the headers of single operators, and this macro refuses any that draws in all others.
#define TORCH_ASSERT_ONLY_METHOD_OPERATORS

#include <ATen/Parallel.h>
#include <ATen/core/Tensor.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <ATen/ops/from_blob.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "keyreel/error.hpp"
#include "keyreel/method.hpp"

namespace keyreel::neural {

/// Runs `work` on that many threads, and keeps libtorch's exceptions and warnings from the user.
template <class Work>
auto in_libtorch(int threads, Work work) {
    struct Silence : c10::WarningHandler {
        void process(const c10::Warning& /*warning*/) override {}
    } silence;
    const c10::WarningUtils::WarningHandlerGuard guard(&silence);
    try {
        // Asking comes first also because a thread's first question resets its count.
        if (at::get_num_threads() != threads) at::set_num_threads(threads);
        return work();
    } catch (const std::exception& error) {
        const std::string_view message = error.what();  // A stack trace follows its first line.
        throw Error("the network failed: " + std::string(message.substr(0, message.find('\n'))));
    }
}

/// Shares the memory of `numbers`, and must only be read.
inline at::Tensor borrow(std::span<const float> numbers) {
    return at::from_blob(const_cast<float*>(numbers.data()), {std::ssize(numbers)}, at::kFloat);
}

inline std::vector<float> to_vector(const at::Tensor& tensor) {
    const at::Tensor flat = tensor.detach().cpu().contiguous();
    const auto* first = flat.const_data_ptr<float>();
    return {first, first + flat.numel()};
}

/// Throws OptionError if there is no such device.
inline at::Device checked(Device device) {
    if (device == Device::cpu) return at::kCPU;
    if (in_libtorch(1, [] { return at::detail::getCUDAHooks().hasCUDA(); })) return at::kCUDA;
    throw OptionError(
        "--device cuda needs an NVIDIA GPU and a neural module built on libtorch for CUDA; "
        "--device cpu works anywhere");
}

}  // namespace keyreel::neural
