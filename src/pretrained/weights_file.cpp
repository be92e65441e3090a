#include "pretrained/weights_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <xxhash.h>

#include "core/files.hpp"
#include "keyreel/error.hpp"

namespace keyreel::pretrained {
namespace {

/// It has no early exit, so that the loop is vectorised.
bool all_finite(std::span<const float> numbers) {
    unsigned faults = 0;
    for (const float number : numbers) {
        faults |= std::abs(number) <= std::numeric_limits<float>::max() ? 0U : 1U;
    }
    return faults == 0;
}

}  // namespace

WeightsFile::WeightsFile(std::filesystem::path file, std::string_view network)
    : file_(std::move(file)), network_(network) {
    auto header = learn::safetensors::read_header(file_);
    if (!header) refuse("not a safetensors file");
    header_ = std::move(*header);

    const Descriptor opened(open(file_.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status{};
    if (!opened || fstat(opened.get(), &status) != 0) refuse(last_error().message());
    if (std::cmp_less(status.st_size, header_.file_size)) refuse("damaged: it is cut short");
    bytes_ = mmap(nullptr, header_.file_size, PROT_READ, MAP_PRIVATE, opened.get(), 0);
    if (bytes_ == MAP_FAILED) refuse(last_error().message());
}

WeightsFile::~WeightsFile() { munmap(bytes_, header_.file_size); }

void WeightsFile::check_hash(std::uint64_t xxh3) const {
    if (XXH3_64bits(bytes_, header_.file_size) != xxh3) refuse("damaged: its bytes have changed");
}

std::span<const float> WeightsFile::array(const std::string& name,
                                          std::vector<std::size_t> shape) const {
    const auto found = header_.arrays.find(name);
    if (found == header_.arrays.end()) {
        refuse(fmt::format("not the weights of {}: it has no {}", network_, name));
    }
    learn::safetensors::Place place = found->second;
    std::erase(shape, 1);
    std::erase(place.shape, 1);
    if (place.shape != shape) {
        refuse(fmt::format("not the weights of {}: {} has another shape", network_, name));
    }
    if (place.type != "F32") refuse(fmt::format("{} is {}, and must be F32", name, place.type));

    const std::size_t first = place.offset / sizeof(float);
    std::span numbers(static_cast<const float*>(bytes_) + first, place.size / sizeof(float));
    if (place.offset % alignof(float) != 0) {
        const std::string_view file(static_cast<const char*>(bytes_), header_.file_size);
        numbers = aligned_.emplace_back(learn::safetensors::numbers_at<float>(file, place));
    }
    if (!all_finite(numbers)) refuse(fmt::format("damaged: {} is not all numbers", name));
    return numbers;
}

void WeightsFile::refuse(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", file_.string(), cause));
}

}  // namespace keyreel::pretrained
