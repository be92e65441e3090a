// DETR (Carion and others, 2020).

#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "core/parallel_for.hpp"
#include "pretrained/architectures.hpp"

namespace keyreel::pretrained {
namespace {

constexpr std::size_t detr_width = 256;
constexpr std::size_t detr_hidden_width = 2048;
constexpr std::size_t detr_heads = 8;
constexpr std::size_t detr_guesses = 100;
constexpr std::size_t detr_classes = 92;
constexpr std::size_t detr_token_side = 32;  ///< In pixels.
constexpr int detr_layers = 6;
constexpr float detr_epsilon = 1e-5F;

/// Tokens, and the same with their position codes added. Queries and keys come from those.
struct Located {
    Value tokens = 0;
    Value with_codes = 0;
};

class DetrBuilder : public GraphBuilder {
public:
    using GraphBuilder::GraphBuilder;

    Located locate(Value tokens, Value codes) {
        return {tokens, apply(op::Sum{}, {tokens, codes})};
    }

    Value attend(const std::string& name, Located asking, Located known) {
        const Value attended =
            apply(op::Attention{detr_heads}, {linear(asking.with_codes, name + ".q_proj"),
                                              linear(known.with_codes, name + ".k_proj"),
                                              linear(known.tokens, name + ".v_proj")});
        return add_and_norm(asking.tokens, attended, name + ".out_proj", name + "_layer_norm");
    }

    /// The decoder starts from zeros. All values are then the same, so attention changes nothing.
    Value attend_among_zeros(const std::string& name) {
        const Value zeros = constant(std::vector<float>(detr_guesses * detr_width), detr_width);
        return add_and_norm(zeros, linear(zeros, name + ".v_proj"), name + ".out_proj",
                            name + "_layer_norm");
    }

    Value feed_forward(const std::string& prefix, Value tokens) {
        const Value hidden = rectified(tokens, prefix + "fc1", detr_hidden_width);
        return add_and_norm(tokens, hidden, prefix + "fc2", prefix + "final_layer_norm");
    }

    Value linear(Value tokens, const std::string& name, std::size_t outputs = detr_width) {
        return layer(tokens, {name, outputs});
    }

    Value rectified(Value tokens, const std::string& name, std::size_t outputs = detr_width) {
        return layer(tokens,
                     {.name = name, .outputs = outputs, .activation = op::Activation::relu});
    }

private:
    Value add_and_norm(Value tokens, Value change, const std::string& projection,
                       const std::string& norm) {
        const Value sum =
            layer(change, {.name = projection, .outputs = detr_width, .plus = tokens});
        return layer_norm(sum, norm, detr_epsilon);
    }
};

/// Half of a token's code for each place along one side.
std::vector<std::vector<float>> sine_codes(std::size_t places) {
    constexpr double longest_period = 10'000;
    constexpr std::size_t frequencies = detr_width / 4;
    std::vector<std::vector<float>> codes(places);
    for (std::size_t wave = 0; wave < frequencies; ++wave) {
        const double period = std::pow(longest_period, static_cast<double>(wave) / frequencies);
        for (std::size_t place = 0; place < places; ++place) {
            const float angle = 2 * std::numbers::pi * (place + 1) / places / period;
            codes[place].insert(codes[place].end(), {std::sin(angle), std::cos(angle)});
        }
    }
    return codes;
}

}  // namespace

Graph detr_resnet50(const WeightsFile& weights) {
    DetrBuilder graph(weights);
    const Value maps = resnet50_trunk(graph, graph.input(3), "model.backbone.conv_encoder.model.");
    const Value positions = graph.input(detr_width);

    Located scene = graph.locate(graph.linear(maps, "model.input_projection"), positions);
    for (int layer = 0; layer < detr_layers; ++layer) {
        const std::string name = fmt::format("model.encoder.layers.{}.", layer);
        const Value tokens = graph.attend(name + "self_attn", scene, scene);
        scene = graph.locate(graph.feed_forward(name, tokens), positions);
    }

    const Value queries = graph.constant(
        weights.array("model.query_position_embeddings.weight", {detr_guesses, detr_width}),
        detr_width);
    Value guesses = graph.attend_among_zeros("model.decoder.layers.0.self_attn");
    for (int layer = 0; layer < detr_layers; ++layer) {
        const std::string name = fmt::format("model.decoder.layers.{}.", layer);
        if (layer > 0) {
            const Located located = graph.locate(guesses, queries);
            guesses = graph.attend(name + "self_attn", located, located);
        }
        guesses = graph.attend(name + "encoder_attn", graph.locate(guesses, queries), scene);
        guesses = graph.feed_forward(name, guesses);
    }
    guesses = graph.layer_norm(guesses, "model.decoder.layernorm", detr_epsilon);

    const Value hidden = graph.rectified(graph.rectified(guesses, "bbox_predictor.layers.0"),
                                         "bbox_predictor.layers.1");
    return graph.finish({graph.linear(guesses, "class_labels_classifier", detr_classes),
                         graph.linear(hidden, "bbox_predictor.layers.2", 4)});
}

neural::Maps detr_positions(const neural::MapShape& pictures) {
    const auto rows = sine_codes(block_count(pictures.height, detr_token_side));
    const auto columns = sine_codes(block_count(pictures.width, detr_token_side));
    neural::Maps codes{{pictures.count, rows.size(), columns.size(), detr_width}};
    codes.values.reserve(codes.shape.size());
    for (std::size_t picture = 0; picture < pictures.count; ++picture) {
        for (const std::vector<float>& row : rows) {
            for (const std::vector<float>& column : columns) {
                codes.values.insert(codes.values.end(), row.begin(), row.end());
                codes.values.insert(codes.values.end(), column.begin(), column.end());
            }
        }
    }
    return codes;
}

}  // namespace keyreel::pretrained
