#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "learn/encoder_fit.hpp"

namespace keyreel::learn {

/// The file in which a fit of some pictures by one recipe outlives an interruption.
class EncoderCheckpoint {
public:
    EncoderCheckpoint(std::filesystem::path file, const EncoderPictures& pictures,
                      const EncoderRecipe& recipe);

    /// What was saved for the same pictures and recipe, if anything. Whatever else is in the file's
    /// place may be hours of work, so without `overwrite` that throws OutputError.
    [[nodiscard]] std::optional<EncoderState> load(bool overwrite) const;

    /// A kill at any moment leaves the earlier state or this one. Throws OutputError.
    void save(const EncoderState& state) const;

    void remove() const;

private:
    [[nodiscard]] std::optional<EncoderState> read() const;

    std::filesystem::path file_;
    std::filesystem::path scratch_;
    neural::AutoencoderShape shape_;
    std::uint64_t key_;  ///< A hash of the pictures and the recipe.
};

}  // namespace keyreel::learn
