#pragma once

#include <cstdint>
#include <string>
#include <vector>

// The shapes of the networks, which both keyreel and its neural module need to know.

namespace keyreel::neural {

inline constexpr std::int64_t lstm_layers = 4;
inline constexpr std::int64_t lstm_units = 50;
inline constexpr std::int64_t cnn_filters = 256;
inline constexpr std::int64_t cnn_kernel = 5;

/// One array of weights, with the name and the shape that PyTorch gives it.
struct Parameter {
    std::string name;
    std::vector<std::int64_t> shape;

    [[nodiscard]] std::int64_t size() const {
        std::int64_t product = 1;
        for (const std::int64_t extent : shape) product *= extent;
        return product;
    }
};

/// A network that turns each row of a sequence into one number: the log-odds of its target.
struct Architecture {
    enum class Kind : std::uint8_t { lstm, cnn };

    Kind kind = Kind::lstm;
    std::int64_t columns = 0;

    /// In the order in which a network's weights follow each other.
    [[nodiscard]] std::vector<Parameter> parameters() const {
        std::vector<Parameter> list;
        if (kind == Kind::lstm) {
            constexpr std::int64_t gates = 4 * lstm_units;  // Input, forget, cell, output.
            for (std::int64_t layer = 0; layer < lstm_layers; ++layer) {
                const std::string suffix = "_l" + std::to_string(layer);
                const std::int64_t inputs = layer == 0 ? columns : lstm_units;
                list.push_back({"lstm.weight_ih" + suffix, {gates, inputs}});
                list.push_back({"lstm.weight_hh" + suffix, {gates, lstm_units}});
                list.push_back({"lstm.bias_ih" + suffix, {gates}});
                list.push_back({"lstm.bias_hh" + suffix, {gates}});
            }
        } else {
            list.push_back({"conv.weight", {cnn_filters, columns, cnn_kernel}});
            list.push_back({"conv.bias", {cnn_filters}});
        }
        list.push_back({"output.weight", {1, kind == Kind::lstm ? lstm_units : cnn_filters}});
        list.push_back({"output.bias", {1}});
        return list;
    }
};

}  // namespace keyreel::neural
