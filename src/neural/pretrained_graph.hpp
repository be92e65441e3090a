#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

// A pretrained network as a list of steps, so that it is written once, whatever runs it.

namespace keyreel::neural {

/// Of a batch of maps. A sequence of tokens is a map too, whose pixels are the tokens.
struct MapShape {
    std::size_t count = 0;
    std::size_t height = 0;
    std::size_t width = 0;
    std::size_t channels = 0;

    [[nodiscard]] std::size_t area() const { return height * width; }
    [[nodiscard]] std::size_t pixels() const { return count * area(); }
    [[nodiscard]] std::size_t size() const { return pixels() * channels; }
};

struct Maps {
    MapShape shape;
    std::vector<float> values;  ///< By map, then row, then column, then channel.
};

/// The operations. Unless it says otherwise, each takes one operand.
namespace op {

/// A square that slides over a map.
struct Window {
    std::size_t size = 1;
    std::size_t stride = 1;
    std::size_t padding = 0;

    /// How many places it takes along a side of that length.
    [[nodiscard]] std::size_t places(std::size_t side) const {
        return (side + 2 * padding - size) / stride + 1;
    }

    friend bool operator==(const Window&, const Window&) = default;
};

enum class Activation : std::uint8_t { none, relu, gelu };

/// One of the network's inputs. No operand.
struct Input {
    std::size_t number = 0;
};

/// The same row of pixels for every map of the batch. No operand.
struct Constant {
    std::size_t channels = 0;
    std::vector<float> values;
};

/// activation(factor × convolution + bias + a second operand, if there is one). With the default
/// window it is a linear layer.
struct Convolution {
    std::size_t inputs = 0;
    std::size_t outputs = 0;
    Window window;
    Activation activation = Activation::none;
    std::span<const float> weights;  ///< By output, then input, then row, then column.
    std::vector<float> factors;      ///< For each output.
    std::vector<float> biases;
    bool small_maps = false;  ///< A hint: there are so few pixels that reading weights is the cost.
};

struct MaxPool {
    Window window;
};

/// Of each map's pixels.
struct Mean {};

struct FirstPixel {};

/// One operand's pixels and then another's, in one row.
struct Join {};

/// Of two operands with as many numbers. It has the shape of the first.
struct Sum {};

struct LayerNorm {
    std::vector<float> gains;
    std::vector<float> biases;
    float epsilon = 0;
};

/// Scaled dot-product attention. The operands are the queries, the keys and the values.
struct Attention {
    std::size_t heads = 0;
};

}  // namespace op

using Operation = std::variant<op::Input, op::Constant, op::Convolution, op::MaxPool, op::Mean,
                               op::FirstPixel, op::Join, op::Sum, op::LayerNorm, op::Attention>;

/// A step's result, by the step's place in its graph.
using Value = std::size_t;

struct Step {
    Operation operation;
    std::vector<Value> operands;
};

struct Graph {
    std::vector<Step> steps;
    std::vector<Value> outputs;

    /// For each step, the slot that holds its result. A slot is used again once nothing needs what
    /// it holds, the latest freed first, as that is still in the cache.
    [[nodiscard]] std::vector<std::size_t> slots() const {
        std::vector<std::size_t> readers(steps.size());
        for (const Value output : outputs) ++readers[output];
        for (const Step& step : steps) {
            for (const Value operand : step.operands) ++readers[operand];
        }
        std::vector<std::size_t> taken;
        std::vector<std::size_t> freed;
        std::size_t unused = 0;
        for (const Step& step : steps) {
            if (freed.empty()) freed.push_back(unused++);
            taken.push_back(freed.back());
            freed.pop_back();
            for (const Value operand : step.operands) {
                if (--readers[operand] == 0) freed.push_back(taken[operand]);
            }
        }
        return taken;
    }
};

/// A graph made ready to run. It has its own copy of the weights.
class Runner {
public:
    virtual ~Runner() = default;

    /// The graph's outputs, worked out on the calling thread. Several threads may call at once.
    [[nodiscard]] virtual std::vector<Maps> run(std::span<const Maps> inputs) const = 0;
};

}  // namespace keyreel::neural
