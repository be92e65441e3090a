#include "learn/encoder_checkpoint.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <string>
#include <utility>
#include <vector>

#include "core/files.hpp"
#include "core/pending_file.hpp"
#include "keyreel/error.hpp"
#include "learn/encoder_start.hpp"
#include "learn/safetensors.hpp"

namespace keyreel::learn {
namespace {

/// Calls `visit(name, array)` for each array of `state`.
template <class State, class Visit>
void visit_checkpoint(State& state, neural::AutoencoderShape shape, Visit visit) {
    visit("losses", state.losses);
    const std::vector<neural::Parameter> parameters = shape.parameters();
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const std::string& name = parameters[index].name;
        visit(name, state.adam.weights[index]);
        visit(name + ".momentum", state.adam.momenta[index]);
        visit(name + ".square", state.adam.squares[index]);
    }
}

std::uint64_t checkpoint_key(const EncoderPictures& pictures, const EncoderRecipe& recipe) {
    const auto& [width, height, steps, batch, gradient_weight, seed] = recipe;
    const std::string settings =
        fmt::format("{} {} {} {} {} {}", width, height, steps, batch, gradient_weight, seed);
    XXH64_hash_t hash = XXH3_64bits(settings.data(), settings.size());
    for (const std::vector<Planes>* some : {&pictures.moving, &pictures.idle}) {
        for (const Planes& picture : *some) {
            hash = XXH3_64bits_withSeed(picture.data(), picture.size(), hash);
        }
    }
    return hash;
}

/// Differs for another key, and for any damage.
std::string checkpoint_seal(const EncoderState& state, neural::AutoencoderShape shape,
                            std::uint64_t key) {
    visit_checkpoint(state, shape, [&](const std::string& /*name*/, std::span<const float> array) {
        key = XXH3_64bits_withSeed(array.data(), array.size_bytes(), key);
    });
    return fmt::format("{:016x}", key);
}

}  // namespace

EncoderCheckpoint::EncoderCheckpoint(std::filesystem::path file, const EncoderPictures& pictures,
                                     const EncoderRecipe& recipe)
    : file_(std::move(file)),
      scratch_(file_.parent_path() / ("." + file_.filename().string())),
      shape_{recipe.width, recipe.height},
      key_(checkpoint_key(pictures, recipe)) {}

std::optional<EncoderState> EncoderCheckpoint::read() const {
    try {
        const auto header = safetensors::read_header(file_);
        if (!header) return std::nullopt;
        const std::string bytes = read_file(file_);
        EncoderState state{{zero_network(shape_), zero_network(shape_), zero_network(shape_)}};
        visit_checkpoint(state, shape_, [&](const std::string& name, std::vector<float>& array) {
            auto stored = safetensors::numbers_at<float>(bytes, header->arrays.at(name));
            if (&array == &state.losses || stored.size() == array.size()) array = std::move(stored);
        });
        if (header->metadata.at("seal") == checkpoint_seal(state, shape_, key_)) return state;
    } catch (const InputError&) {
        return std::nullopt;
    } catch (const std::out_of_range&) {
        return std::nullopt;  // An array is missing, or lies beyond the file's end.
    }
    return std::nullopt;
}

std::optional<EncoderState> EncoderCheckpoint::load(bool overwrite) const {
    check_destination(file_, true);
    std::error_code unknown;
    if (!std::filesystem::exists(file_, unknown)) return std::nullopt;
    std::optional<EncoderState> state = read();
    if (!state && !overwrite) {
        throw OutputError(file_.string() +
                          ": is from training on other videos or with other settings, or is "
                          "damaged; --overwrite starts anew");
    }
    return state;
}

void EncoderCheckpoint::save(const EncoderState& state) const {
    std::vector<safetensors::Entry> arrays;
    visit_checkpoint(state, shape_, [&](const std::string& name, const std::vector<float>& array) {
        arrays.push_back(safetensors::entry(name, array));
    });
    const safetensors::Metadata metadata{{"seal", checkpoint_seal(state, shape_, key_)}};
    if (file_.has_parent_path()) create_folder(file_.parent_path());
    replace_file(file_, safetensors::serialize(metadata, arrays), scratch_);
}

void EncoderCheckpoint::remove() const {
    std::error_code ignored;  // The model is whole, whatever stays beside it.
    std::filesystem::remove(file_, ignored);
    std::filesystem::remove(scratch_, ignored);
}

}  // namespace keyreel::learn
