// keyreel::Model and its file, whose layout docs/models.md gives. Every later release must go on
// reading what this one writes.

#include <fmt/ranges.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <ranges>
#include <utility>

#include "core/pending_file.hpp"
#include "keyreel/error.hpp"
#include "keyreel/method.hpp"
#include "learn/encoder.hpp"
#include "learn/model.hpp"
#include "learn/safetensors.hpp"

namespace keyreel {
namespace {

namespace fs = std::filesystem;
namespace safetensors = learn::safetensors;
using safetensors::entry;
using safetensors::type_name;

constexpr unsigned current_format = 1;
constexpr const char* format_key = "keyreel_model";
constexpr const char* checksum_name = "checksum";
constexpr std::string_view weights_prefix = "weights.";
constexpr std::string_view stored_features = "stored";

using Checksum = XXH64_hash_t;

/// Of all that comes before the file's last bytes, which hold it.
Checksum checksum_of(std::string_view file) {
    return XXH3_64bits(file.data(), file.size() - sizeof(Checksum));
}

/// The settings of a model that scores rows.
safetensors::Metadata scorer_settings(const learn::Model& model) {
    const Recipe& recipe = model.recipe;
    const std::optional<FeatureOptions>& features = model.inputs.features;
    safetensors::Metadata settings{
        {"learner", std::string(to_string(recipe.learner))},
        {"subsampler", std::string(to_string(recipe.subsampler))},
        {"stepwise", fmt::to_string(recipe.stepwise)},
        {"features", std::string(features ? to_string(features->set) : stored_features)},
        {"reencode", fmt::to_string(features && features->reencode)},
        {"columns", fmt::to_string(fmt::join(model.inputs.columns, "\n"))},
    };
    if (model.graded) settings["graded"] = "true";
    if (features && features->set == FeatureSet::fusion) {
        settings["fused"] = to_string(features->fusion.features);
        settings["backbone"] = to_string(features->fusion.backbone);
        settings["object_rate"] = fmt::to_string(features->fusion.object_rate);
    }
    return settings;
}

/// The arrays of the stages before the learner. They point into `model`.
std::vector<safetensors::Entry> stage_arrays(const learn::Model& model) {
    return {
        entry("subsampler.threshold", std::span(&model.subsampling.threshold, 1)),
        entry("subsampler.direction", model.subsampling.direction),
        entry("selected", model.selected),
        entry("scaler.mean", model.scaler.mean),
        entry("scaler.deviation", model.scaler.deviation),
        entry("scaler.limit", model.scaler.limit),
    };
}

std::string serialize(const learn::Model& model) {
    safetensors::Metadata settings;
    std::vector<safetensors::Entry> arrays;
    if (model.recipe.method != Method::multiview) {
        settings = scorer_settings(model);
        arrays = stage_arrays(model);
    }
    settings[format_key] = std::to_string(current_format);
    settings["method"] = to_string(model.recipe.method);
    if (!model.videos.empty()) settings["videos"] = fmt::to_string(fmt::join(model.videos, "\n"));
    for (const auto& [name, array] : model.weights) {
        const std::string key = std::string(weights_prefix) + name;
        arrays.push_back(std::visit([&](const auto& held) { return entry(key, held); }, array));
    }
    const std::string room(sizeof(Checksum), '\0');
    arrays.push_back({checksum_name, "U8", room});

    std::string file = safetensors::serialize(settings, arrays);
    const Checksum checksum = checksum_of(file);
    std::memcpy(&file[file.size() - sizeof checksum], &checksum, sizeof checksum);
    return file;
}

/// Makes a model of an undamaged file. Anyone can compute a checksum, so it trusts nothing.
/// Throws InputError, with the cause alone.
class Decoder {
public:
    Decoder(const safetensors::Header& header, std::string_view file)
        : header_(header), file_(file) {}

    [[nodiscard]] learn::Model model() const {
        learn::Model model;
        model.recipe.method = choice("method", all_methods);
        if (header_.metadata.contains("videos")) model.videos = lines("videos");
        model.weights = weights();
        if (model.recipe.method == Method::multiview) {
            learn::check_encoder(model.weights);
        } else {
            read_scorer(model);
        }
        return model;
    }

private:
    void read_scorer(learn::Model& model) const {
        model.recipe = {model.recipe.method, choice("learner", all_learners),
                        choice("subsampler", all_subsamplers), flag("stepwise")};
        model.inputs = inputs();
        if (model.inputs.features) model.recipe.fusion = model.inputs.features->fusion;
        const std::size_t columns = model.inputs.columns.size();
        const bool projects = model.recipe.subsampler == Subsampler::pca;
        model.subsampling = {finite("subsampler.threshold", 1).front(),
                             finite("subsampler.direction", projects ? columns : 0)};
        model.selected = selected(columns, model.recipe.stepwise);
        const std::size_t used = model.selected.size();
        model.scaler = {finite("scaler.mean", used), sizes("scaler.deviation", used),
                        sizes("scaler.limit", used)};
        model.graded = header_.metadata.contains("graded") && flag("graded");
        model.predictor = learn::make_predictor(model.recipe.learner, model.weights, used);
    }

    static void require(bool holds, std::string_view name) {
        if (!holds) throw InputError(fmt::format("{:?} is missing or wrong", name));
    }

    [[nodiscard]] const std::string& setting(const std::string& name) const {
        require(header_.metadata.contains(name), name);
        return header_.metadata.at(name);
    }

    [[nodiscard]] bool flag(const std::string& name) const {
        require(setting(name) == "true" || setting(name) == "false", name);
        return setting(name) == "true";
    }

    [[nodiscard]] std::vector<std::string> lines(const std::string& name) const {
        std::vector<std::string> texts;
        for (const auto line : std::views::split(setting(name), '\n')) {
            texts.emplace_back(line.begin(), line.end());
        }
        return texts;
    }

    /// The one of `choices` that a setting names.
    template <class Choice, std::size_t Count>
    [[nodiscard]] Choice choice(const std::string& name,
                                const std::array<Choice, Count>& choices) const {
        for (const Choice candidate : choices) {
            if (to_string(candidate) == setting(name)) return candidate;
        }
        throw InputError(fmt::format("this release knows no {} {:?}", name, setting(name)));
    }

    [[nodiscard]] learn::Inputs inputs() const {
        learn::Inputs inputs;
        if (setting("features") != stored_features) {
            inputs.features = {choice("features", all_feature_sets), flag("reencode")};
            require(setting("features") == setting("method"), "features");
            if (inputs.features->set == FeatureSet::fusion) inputs.features->fusion = fusion();
        }
        inputs.columns = lines("columns");
        return inputs;
    }

    [[nodiscard]] FusionOptions fusion() const {
        int rate = 0;
        while (rate <= visual_rate && fmt::to_string(rate) != setting("object_rate")) ++rate;
        require(rate <= visual_rate, "object_rate");
        return {choice("fused", all_fused), choice("backbone", all_backbones), rate};
    }

    template <class Number>
    [[nodiscard]] std::vector<Number> array(const std::string& name) const {
        require(header_.arrays.contains(name), name);
        const safetensors::Place& place = header_.arrays.at(name);
        require(place.type == type_name<Number>, name);
        return safetensors::numbers_at<Number>(file_, place);
    }

    [[nodiscard]] std::vector<float> finite(const std::string& name, std::size_t count) const {
        std::vector<float> numbers = array<float>(name);
        require(numbers.size() == count, name);
        require(std::ranges::all_of(numbers, [](float x) { return std::isfinite(x); }), name);
        return numbers;
    }

    [[nodiscard]] std::vector<float> sizes(const std::string& name, std::size_t count) const {
        std::vector<float> numbers = finite(name, count);
        require(std::ranges::all_of(numbers, [](float x) { return x >= 0; }), name);
        return numbers;
    }

    [[nodiscard]] std::vector<std::int32_t> selected(std::size_t columns, bool stepwise) const {
        std::vector<std::int32_t> indices = array<std::int32_t>("selected");
        require(!indices.empty() && (stepwise || indices.size() == columns) &&
                    indices.front() >= 0 && std::cmp_less(indices.back(), columns) &&
                    std::ranges::adjacent_find(indices, std::greater_equal<>()) == indices.end(),
                "selected");
        return indices;
    }

    [[nodiscard]] learn::Weights weights() const {
        learn::Weights weights;
        for (const auto& [name, place] : header_.arrays) {
            if (!name.starts_with(weights_prefix)) continue;
            weights[name.substr(weights_prefix.size())] =
                place.type == type_name<float> ? learn::Array(array<float>(name))
                                               : learn::Array(array<std::int32_t>(name));
        }
        return weights;
    }

    const safetensors::Header& header_;
    std::string_view file_;
};

learn::Model load(const fs::path& path) {
    const auto fault = [&](std::string_view cause) {
        return InputError(fmt::format("{}: {}", path.string(), cause));
    };
    const std::optional<safetensors::Header> header = safetensors::read_header(path);
    if (!header) throw fault("not a keyreel model; `keyreel train` makes one");
    if (!header->metadata.contains(format_key)) {
        throw fault("a safetensors file, but not a keyreel model; `keyreel train` makes one");
    }
    const std::string& version = header->metadata.at(format_key);
    unsigned format = 0;
    std::from_chars(version.data(), version.data() + version.size(), format);
    if (format > current_format) {
        throw fault(fmt::format(
            "a model in format {}, from a later release of keyreel; this one reads format {}",
            format, current_format));
    }

    const std::string file = read_file(path);
    if (file.size() < header->file_size) throw fault("damaged: it is cut short");
    Checksum stored = 0;
    std::memcpy(&stored, &file[file.size() - sizeof stored], sizeof stored);
    if (file.size() > header->file_size || stored != checksum_of(file)) {
        throw fault("damaged: its checksum does not match");
    }
    if (format == 0 || version != std::to_string(format)) {
        throw fault("not a valid model: its format is not a number from 1 up");
    }
    try {
        return Decoder(*header, file).model();
    } catch (const InputError& error) {
        throw fault(fmt::format("not a valid model: {}", error.what()));
    }
}

}  // namespace

Model::Model(const fs::path& file) : Model(load(file)) {}

Model::Model(learn::Model content) {
    content.fingerprint = fmt::format("{:016x}", checksum_of(serialize(content)));
    content_ = std::make_shared<const learn::Model>(std::move(content));
}

void Model::save(const fs::path& file, bool overwrite) const {
    save_file(file, serialize(*content_), overwrite);
}

Method Model::method() const { return content_->recipe.method; }

std::string Model::fingerprint() const { return content_->fingerprint; }

}  // namespace keyreel
