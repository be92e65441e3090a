#include "pretrained/integer_runner.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <mutex>

#include "core/parallel_for.hpp"
#include "pretrained/integer_convolution.hpp"

namespace keyreel::pretrained {
namespace {

namespace op = neural::op;
using neural::Maps;
using neural::MapShape;

/// What one step is given.
struct Call {
    std::span<const Maps> inputs;
    std::vector<MapsView> operands;
    Buffer<float>& result;
    Scratch& scratch;

    /// The step's result, which `fill` writes.
    [[nodiscard]] MapsView make(const MapShape& shape, auto fill) const {
        fill(result.reserve(shape.size()));
        return {shape, result.data()};
    }
};

using IntegerStep = std::function<MapsView(const Call&)>;

/// The greatest of each channel under the window at one of its places.
void pool_window(MapsView input, op::Window window, std::size_t map, std::size_t row,
                 std::size_t column, std::span<float> greatest) {
    std::ranges::fill(greatest, std::numeric_limits<float>::lowest());
    for (std::size_t down = 0; down < window.size; ++down) {
        for (std::size_t across = 0; across < window.size; ++across) {
            // Before the map's start these wrap round, to beyond its end.
            const std::size_t y = row * window.stride + down - window.padding;
            const std::size_t x = column * window.stride + across - window.padding;
            if (y >= input.shape.height || x >= input.shape.width) continue;
            const float* pixel = input.pixel(map, y, x);
            for (float& most : greatest) most = std::max(*pixel++, most);
        }
    }
}

/// One head's share of the channels, for one map.
struct Head {
    std::size_t map = 0;
    Stretch channels;

    [[nodiscard]] const float* token(MapsView tokens, std::size_t index) const {
        return tokens.pixel(map * tokens.shape.area() + index) + channels.first;
    }
};

void attend(const Call& call, Head head, float* attended) {
    const MapsView queries = call.operands[0];
    const MapsView keys = call.operands[1];
    const MapsView values = call.operands[2];
    const std::size_t asking = queries.shape.area();
    const std::size_t known = keys.shape.area();
    const std::size_t depth = head.channels.count;
    auto& [rows, columns, numbers] = call.scratch;
    float* scores = numbers.reserve(asking * known);

    rows.reset(asking, depth);
    for (std::size_t at = 0; at < asking; ++at) rows.set(at, head.token(queries, at));
    columns.reset(known, depth);
    const float scale = 1 / std::sqrt(static_cast<float>(depth));
    for (std::size_t at = 0; at < known; ++at) columns.set(at, head.token(keys, at), scale);
    columns.multiply(rows, {0, asking}, {0, known}, {scores, known});

    rows.reset(asking, known);
    for (std::size_t at = 0; at < asking; ++at) {
        apply_softmax({scores + at * known, known});
        rows.set(at, scores + at * known);
    }
    columns.reset(depth, known);
    float* column = scores;
    for (std::size_t channel = 0; channel < depth; ++channel) {
        for (std::size_t at = 0; at < known; ++at) column[at] = head.token(values, at)[channel];
        columns.set(channel, column);
    }
    const std::size_t stride = queries.shape.channels;
    columns.multiply(rows, {0, asking}, {0, depth},
                     {attended + head.map * asking * stride + head.channels.first, stride});
}

IntegerStep integer_step(op::Input input) {
    return [input](const Call& call) {
        const Maps& maps = call.inputs[input.number];
        return MapsView{maps.shape, maps.values.data()};
    };
}

IntegerStep integer_step(const op::Constant& constant) {
    return [constant](const Call& call) {
        const auto& [channels, values] = constant;
        const std::size_t count = call.inputs[0].shape.count;
        return call.make({count, 1, values.size() / channels, channels}, [&](float* to) {
            for (std::size_t map = 0; map < count; ++map) to = std::ranges::copy(values, to).out;
        });
    };
}

IntegerStep integer_step(const op::Convolution& layer) {
    return [ready = std::make_shared<const IntegerConvolution>(layer)](const Call& call) {
        const MapsView input = call.operands[0];
        const float* addends = call.operands.size() > 1 ? call.operands[1].values : nullptr;
        return call.make(ready->shape_after(input.shape),
                         [&](float* to) { ready->run(input, addends, to, call.scratch); });
    };
}

IntegerStep integer_step(op::MaxPool pool) {
    return [window = pool.window](const Call& call) {
        const MapsView input = call.operands[0];
        MapShape shape = input.shape;
        shape.height = window.places(shape.height);
        shape.width = window.places(shape.width);
        return call.make(shape, [&](float* to) {
            for (std::size_t row = 0; row < shape.count * shape.height; ++row) {
                for (std::size_t x = 0; x < shape.width; ++x, to += shape.channels) {
                    pool_window(input, window, row / shape.height, row % shape.height, x,
                                {to, shape.channels});
                }
            }
        });
    };
}

IntegerStep integer_step(op::Mean /*mean*/) {
    return [](const Call& call) {
        const MapsView input = call.operands[0];
        const std::size_t channels = input.shape.channels;
        const std::size_t area = input.shape.area();
        return call.make({input.shape.count, 1, 1, channels}, [&](float* to) {
            std::fill_n(to, input.shape.count * channels, 0.0F);
            for (std::size_t pixel = 0; pixel < input.shape.pixels(); ++pixel) {
                float* means = to + pixel / area * channels;
                for (std::size_t at = 0; at < channels; ++at) {
                    means[at] += input.pixel(pixel)[at] / area;
                }
            }
        });
    };
}

IntegerStep integer_step(op::FirstPixel /*first*/) {
    return [](const Call& call) {
        const MapsView input = call.operands[0];
        return call.make({input.shape.count, 1, 1, input.shape.channels}, [&](float* to) {
            for (std::size_t map = 0; map < input.shape.count; ++map) {
                to = std::copy_n(input.pixel(map, 0, 0), input.shape.channels, to);
            }
        });
    };
}

IntegerStep integer_step(op::Join /*join*/) {
    return [](const Call& call) {
        const MapShape& first = call.operands[0].shape;
        const std::size_t length = first.area() + call.operands[1].shape.area();
        return call.make({first.count, 1, length, first.channels}, [&](float* to) {
            for (std::size_t map = 0; map < first.count; ++map) {
                for (const MapsView& part : call.operands) {
                    to = std::copy(part.pixel(map, 0, 0), part.pixel(map + 1, 0, 0), to);
                }
            }
        });
    };
}

IntegerStep integer_step(op::Sum /*sum*/) {
    return [](const Call& call) {
        const MapsView first = call.operands[0];
        return call.make(first.shape, [&](float* to) {
            std::transform(first.values, first.values + first.shape.size(), call.operands[1].values,
                           to, std::plus());
        });
    };
}

IntegerStep integer_step(const op::LayerNorm& norm) {
    return [norm](const Call& call) {
        const MapsView input = call.operands[0];
        const std::size_t channels = input.shape.channels;
        return call.make(input.shape, [&](float* to) {
            for (std::size_t pixel = 0; pixel < input.shape.pixels(); ++pixel) {
                normalize({input.pixel(pixel), channels}, norm.gains.data(), norm.biases.data(),
                          norm.epsilon, to + pixel * channels);
            }
        });
    };
}

IntegerStep integer_step(op::Attention attention) {
    return [attention](const Call& call) {
        const MapShape& shape = call.operands[0].shape;
        const std::size_t depth = shape.channels / attention.heads;
        return call.make(shape, [&](float* to) {
            for (std::size_t map = 0; map < shape.count; ++map) {
                for (std::size_t first = 0; first < shape.channels; first += depth) {
                    attend(call, {map, {first, depth}}, to);
                }
            }
        });
    };
}

class IntegerRunner final : public neural::Runner {
public:
    IntegerRunner(const neural::Graph& graph, int threads)
        : steps_(graph.steps.size()), slots_(graph.slots()), outputs_(graph.outputs) {
        parallel_for(steps_.size(), threads, [&](std::size_t index) {
            const auto& [operation, operands] = graph.steps[index];
            steps_[index] = {
                std::visit([](const auto& each) { return integer_step(each); }, operation),
                operands};
        });
    }

    [[nodiscard]] std::vector<Maps> run(std::span<const Maps> inputs) const override {
        std::unique_ptr<Workspace> workspace = take_workspace();
        workspace->slots.resize(steps_.size());
        std::vector<MapsView> values;
        for (const auto& [step, operands] : steps_) {
            Call call{inputs, {}, workspace->slots[slots_[values.size()]], workspace->scratch};
            for (const neural::Value operand : operands) call.operands.push_back(values[operand]);
            values.push_back(step(call));
        }
        std::vector<Maps> results;
        for (const neural::Value output : outputs_) {
            const auto [shape, first] = values[output];
            results.push_back({shape, {first, first + shape.size()}});
        }
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(workspace));
        return results;
    }

private:
    /// The memory of one run. It is kept for the next, as fresh pages are slow.
    struct Workspace {
        std::vector<Buffer<float>> slots;
        Scratch scratch;
    };

    [[nodiscard]] std::unique_ptr<Workspace> take_workspace() const {
        const std::scoped_lock lock(mutex_);
        if (idle_.empty()) return std::make_unique<Workspace>();
        std::unique_ptr<Workspace> workspace = std::move(idle_.back());
        idle_.pop_back();
        return workspace;
    }

    std::vector<std::pair<IntegerStep, std::vector<neural::Value>>> steps_;
    std::vector<std::size_t> slots_;
    std::vector<neural::Value> outputs_;
    mutable std::mutex mutex_;
    mutable std::vector<std::unique_ptr<Workspace>> idle_;
};

}  // namespace

std::unique_ptr<neural::Runner> integer_runner(const neural::Graph& graph, int threads) {
    return std::make_unique<IntegerRunner>(graph, threads);
}

}  // namespace keyreel::pretrained
