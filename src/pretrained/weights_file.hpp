#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "learn/safetensors.hpp"

namespace keyreel::pretrained {

/// A network's safetensors file, mapped into memory. Whatever is wrong with it is an InputError.
class WeightsFile {
public:
    /// `network` names what the file should hold, for messages.
    WeightsFile(std::filesystem::path file, std::string_view network);
    WeightsFile(const WeightsFile&) = delete;
    WeightsFile& operator=(const WeightsFile&) = delete;
    ~WeightsFile();

    /// Refuses a file whose 64-bit XXH3 hash is another.
    void check_hash(std::uint64_t xxh3) const;

    /// An array of finite numbers with that shape, dimensions of 1 aside. It lasts as long as this.
    [[nodiscard]] std::span<const float> array(const std::string& name,
                                               std::vector<std::size_t> shape) const;

private:
    [[noreturn]] void refuse(std::string_view cause) const;

    std::filesystem::path file_;
    std::string network_;
    learn::safetensors::Header header_;
    void* bytes_ = nullptr;
    mutable std::vector<std::vector<float>> aligned_;  ///< Older files don't align their arrays.
};

}  // namespace keyreel::pretrained
