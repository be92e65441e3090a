#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace keyreel {

/// How a video is measured and scored.
enum class Method : std::uint8_t {
    automatic,  ///< "auto": a few cues for each second.
    coding,     ///< HEVC coding statistics for each frame (Issa and Shanableh, 2023).
};

[[nodiscard]] std::string_view to_string(Method method);

namespace learn {
struct Model;
}

/// A trained score, with all that prediction needs. Copies share it, and any thread may use it.
class Model {
public:
    /// Reads a file that `save` wrote. It holds numbers and names, and never code.
    /// Throws InputError if it is damaged, no model, or from a later release.
    explicit Model(const std::filesystem::path& file);

    /// For keyreel's own use, as is `content`.
    explicit Model(learn::Model content);
    [[nodiscard]] const learn::Model& content() const { return *content_; }

    /// Writes the file whole or not at all. Throws OutputError, also if one is there and
    /// `overwrite` is not set.
    void save(const std::filesystem::path& file, bool overwrite = false) const;

    [[nodiscard]] Method method() const;

    /// The same for equal models, wherever they are stored.
    [[nodiscard]] std::string fingerprint() const;

private:
    std::shared_ptr<const learn::Model> content_;
};

}  // namespace keyreel
