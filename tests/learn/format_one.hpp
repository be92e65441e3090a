#pragma once

#include <fmt/format.h>
#include <xxhash.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.hpp"
#include "keyreel/method.hpp"
#include "learn/learner.hpp"
#include "scratch_folder.hpp"

// Model files as docs/models.md lays them out, written without keyreel's writer. They stand for
// the files that users keep, so a change that makes one fail to open is the fault, not the file.

namespace keyreel::learn {

using Floats = std::vector<float>;
using Integers = std::vector<std::int32_t>;

inline std::string little_endian(std::uint64_t number) {
    std::string bytes;
    for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(number >> shift);
    return bytes;
}

/// A safetensors file that ends in a right checksum.
inline std::string sealed(const std::string& header, const std::string& data) {
    const std::string file = little_endian(header.size()) + header + data;
    return file + little_endian(XXH3_64bits(file.data(), file.size()));
}

inline keyreel::Model open_model(std::string_view bytes) {
    const ScratchFolder folder;
    const std::filesystem::path file = folder.path() / "stored.model";
    create_file(file, bytes);
    return keyreel::Model(file);
}

/// At first a model of two columns whose stages change nothing, and that has no weights.
struct FormatOne {
    std::map<std::string, std::string> settings{
        {"keyreel_model", "1"}, {"method", "auto"},    {"learner", "logistic"},
        {"subsampler", "none"}, {"stepwise", "false"}, {"features", "auto"},
        {"reencode", "false"},  {"columns", "x\ny"},
    };
    std::map<std::string, Array> arrays{
        {"subsampler.threshold", Floats{0}}, {"subsampler.direction", Floats{}},
        {"selected", Integers{0, 1}},        {"scaler.mean", Floats{0, 0}},
        {"scaler.deviation", Floats{1, 1}},  {"scaler.limit", Floats{100, 100}},
    };

    FormatOne(const std::string& learner, const Weights& weights) {
        settings["learner"] = learner;
        for (const auto& [name, array] : weights) arrays["weights." + name] = array;
    }

    [[nodiscard]] std::string bytes() const {
        std::string header = R"({"__metadata__": {)";
        for (const auto& [name, text] : settings) header += fmt::format("{:?}: {:?},", name, text);
        header.back() = '}';
        std::string data;
        const auto describe = [&](std::string_view name, const char* type, std::size_t count,
                                  std::size_t size) {
            header +=
                fmt::format(R"(, "{}": {{"dtype": "{}", "shape": [{}], "data_offsets": [{}, {}]}})",
                            name, type, count, data.size(), data.size() + size);
        };
        for (const auto& [name, array] : arrays) {
            const auto bytes = std::visit(
                [](const auto& numbers) { return std::as_bytes(std::span(numbers)); }, array);
            describe(name, std::holds_alternative<Floats>(array) ? "F32" : "I32", bytes.size() / 4,
                     bytes.size());
            data.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        }
        describe("checksum", "U8", 8, 8);
        return sealed(header + '}', data);
    }
};

}  // namespace keyreel::learn
