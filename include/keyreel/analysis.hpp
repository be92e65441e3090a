#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "keyreel/image.hpp"
#include "keyreel/method.hpp"
#include "keyreel/summary.hpp"
#include "keyreel/time.hpp"

// Analysis in memory: these calls write no results. They throw OptionError, InputError and
// Cancelled, and pass on what a callback throws.

namespace keyreel {

inline constexpr int max_picture_side = 16'384;
inline constexpr int max_keyframes = 100'000;

/// A video: a file's path or an http(s) URL, or several that are the parts of one recording.
struct Recording {
    std::vector<std::string> parts;  ///< In playing order.

    Recording(std::string input) : parts{std::move(input)} {}
    Recording(const char* input) : parts{input} {}
    Recording(const std::filesystem::path& file) : parts{file.string()} {}
    explicit Recording(std::vector<std::string> inputs) : parts(std::move(inputs)) {}
};

/// Told the stage's name and its share done (0 to 1), on the thread that made the call.
using ProgressCallback = std::function<void(std::string_view stage, double done)>;

/// What every analysis takes.
struct RunOptions {
    std::optional<Time> from;  ///< Analyse a part. Times in the result stay those of the source.
    std::optional<Time> to;
    int threads = 0;               ///< 0: one for each core. Never changes the result.
    bool allow_playlists = false;  ///< Let the input name other files and hosts.
    std::string url_password;      ///< For a URL that names a user and no password.
    ProgressCallback progress;
    std::stop_token stop;
    Device device = Device::cpu;    ///< For the networks that measure a video.
    std::filesystem::path weights;  ///< A folder of pretrained weights. Empty: the model hub's.
};

struct KeyframeOptions {
    std::optional<int> count;  ///< Exactly this many. Absent: the content decides.
    std::optional<int> width;  ///< Of the stills, in pixels. Absent: as displayed.
    bool exhaustive = false;   ///< Look at every frame.
};

/// A share of the analysed range, over 0 and up to 1.
struct Share {
    double of_whole = 0.15;
};

/// What decides how much a skim keeps.
enum class Keep : std::uint8_t {
    length,
    chosen,  ///< All that the method or its model chooses, however long that is.
    events,  ///< Exactly the events.
};

struct SkimOptions {
    std::variant<Share, Time> length;
    bool copy = false;               ///< Choose clips that can be cut without coding them again.
    std::optional<int> audio_track;  ///< From 1. Absent: the file's default track.
    Keep keep = Keep::length;
};

/// A rectangle of the picture as displayed, in pixels from its top left corner.
struct Region {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    friend bool operator==(Region, Region) = default;
};

/// What counts as an event in front of a fixed camera.
struct EventOptions {
    std::vector<Region> regions;       ///< Only motion inside one counts. Empty: everywhere.
    std::optional<double> least_size;  ///< Of a moving object, as a share of the picture's area.
    Time lead_in{1, {1, 1}};           ///< Kept before the motion.
    Time lead_out{1, {1, 1}};          ///< Kept after it.
    bool exhaustive = false;           ///< Skip nothing, and decode every frame.
};

/// The sections that one analysis is to fill. A skim comes with `importance`.
struct Sections {
    std::optional<KeyframeOptions> keyframes;
    std::optional<SkimOptions> skim;
    bool shots = false;
    std::optional<Method> method;  ///< For key frames and skim. Absent: the model's, or automatic.
    std::optional<Model> model;    ///< Replaces the method's own score.
    std::optional<EventOptions> events;   ///< A skim that keeps the events needs them.
    std::optional<FusionOptions> fusion;  ///< For that method. Absent: the model's, or the default.
    std::optional<MultiviewOptions> multiview;  ///< For that method. Absent: the default.
};

/// Receives each key frame's picture once: from several threads at a time, in any order.
using StillCallback = std::function<void(std::int64_t frame, Image still)>;

/// Fills the sections asked for from one reading of the video. It chooses a skim's clips, and
/// writes no skim. Key frames come out the same whatever else is asked for.
[[nodiscard]] Summary analyse(const Recording& recording, const Sections& sections,
                              const RunOptions& run = {}, const StillCallback& on_still = {});

/// Picks sharp, distinct frames that cover the video. Fills `Summary::keyframes`.
[[nodiscard]] Summary find_keyframes(const Recording& recording,
                                     const KeyframeOptions& options = {},
                                     const RunOptions& run = {},
                                     const StillCallback& on_still = {});

/// Finds cuts, fades and dissolves. Fills `Summary::shots`.
[[nodiscard]] Summary find_shots(const Recording& recording, const RunOptions& run = {});

/// Finds the stretches in which something moves before a fixed camera. Fills `Summary::events`.
[[nodiscard]] Summary find_events(const Recording& recording, const EventOptions& options = {},
                                  const RunOptions& run = {}, const StillCallback& on_still = {});

}  // namespace keyreel
