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
    fusion,     ///< Audio, visual and deep features for each second (Psallidas and Spyrou, 2023).
    multiview,  ///< An autoencoder's codes of the frames in which something moves.
};

enum class FeatureSet : std::uint8_t {
    automatic,  ///< "auto": the default method's cues, a row for each second.
    coding,     ///< 64 HEVC coding statistics, a row for each frame.
    audio,      ///< 136 statistics of the sound, a row for each second.
    visual,     ///< 88 measures of colour, faces, motion and objects, a row for each second.
    deep,       ///< A pretrained network's features, a row for each second.
    fusion,     ///< What the fusion method joins, a row for each second.
    latent,     ///< The autoencoder's codes of R, G and B, a row for each frame.
    pixels,     ///< The frames themselves, made small.
};

/// The pretrained network that gives deep features.
enum class Backbone : std::uint8_t { resnet18, dinov2_small, vgg19 };

/// Which features the fusion method joins.
enum class Fused : std::uint8_t {
    both,
    handcrafted,  ///< Audio and visual.
    deep,
    context,  ///< The default method's cues, and how each second's deep features stand to the rest.
};

/// How many frames of each second the visual features are measured on.
inline constexpr int visual_rate = 5;

struct FusionOptions {
    Fused features = Fused::both;
    Backbone backbone = Backbone::resnet18;
    int object_rate = visual_rate;  ///< Of those frames, how many the detector sees. 0: no objects.

    friend bool operator==(FusionOptions, FusionOptions) = default;
};

/// How the multiview method picks rows: by a shortest path under some distance, or by clustering.
enum class Selector : std::uint8_t { euclidean, mahalanobis, information, k_medoids };

struct MultiviewOptions {
    Selector selector = Selector::k_medoids;
    FeatureSet over = FeatureSet::latent;  ///< The features that it picks by.

    friend bool operator==(MultiviewOptions, MultiviewOptions) = default;
};

/// Where a network runs.
enum class Device : std::uint8_t { cpu, cuda };

/// As on the command line, with hyphens: "k-medoids".
[[nodiscard]] std::string_view to_string(Method method);
[[nodiscard]] std::string_view to_string(FeatureSet set);
[[nodiscard]] std::string_view to_string(Backbone backbone);
[[nodiscard]] std::string_view to_string(Fused features);
[[nodiscard]] std::string_view to_string(Selector selector);
[[nodiscard]] std::string_view to_string(Device device);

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
