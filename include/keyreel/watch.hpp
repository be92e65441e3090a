#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "keyreel/analysis.hpp"
#include "keyreel/time.hpp"

// Events from live streams, each with a key frame and a clip on disk.

namespace keyreel {

using WallTime = std::chrono::sys_time<std::chrono::milliseconds>;

/// ISO 8601 in the local zone: "2031-05-04T14:03:09.250+02:00".
[[nodiscard]] std::string format_wall_time(WallTime time);

struct WatchOptions {
    EventOptions events;
    std::filesystem::path output = "summaries";  ///< Holds one folder for each stream.
    std::vector<std::string> names;  ///< Of those folders, one for each input. Empty: by address.
    /// Bytes for the streams' files together, earlier runs' too. The oldest make way.
    std::optional<std::int64_t> max_disk;
    Time max_clip{300, {1, 1}};     ///< A longer event is cut into several.
    Time timeout{10, {1, 1}};       ///< A stream without video for this long has stalled.
    std::filesystem::path ca_file;  ///< Certificates to trust. Empty: the system's.
};

/// News of one stream.
struct Notice {
    /// The first picture of a connection was decoded.
    struct Connected {
        std::string address;  ///< Without secrets.
        std::filesystem::path directory;
        std::string codec;
        int width = 0;
        int height = 0;
        bool sound = false;  ///< Whether clips will have any.
    };

    /// A connection ended, or could not be made.
    struct Disconnected {
        std::string cause;
        double retry_seconds = 0;
    };

    /// Video is missing, or too damaged to look at. Told once it is back.
    struct Gap {
        enum class Cause : std::uint8_t { disconnected, missing, damage };

        WallTime start;
        WallTime end;
        Cause cause = Cause::disconnected;
    };

    /// Frames were not looked at, so as to catch up. Clips still have them.
    struct Dropped {
        WallTime start;
        WallTime end;
        std::int64_t frames = 0;
    };

    /// An event has begun. Its `Event` follows, with the same start.
    struct Motion {
        WallTime start;
        double offset = 0;  ///< The start, in seconds from the connection's first picture.
    };

    /// An event has ended, and its files are whole.
    struct Event {
        WallTime start;
        WallTime end;
        double offset = 0;
        bool cut_short = false;  ///< By a limit, the stream's end or a request to stop.
        std::filesystem::path keyframe;
        WallTime keyframe_time;
        std::filesystem::path clip;  ///< Empty if the stream had no key frame to start it from.
        WallTime clip_start;
    };

    /// The stream's last notice.
    struct Finished {
        std::int64_t frames = 0;
        std::int64_t decoded = 0;
        std::int64_t dropped = 0;
        bool damaged = false;
        std::string error;  ///< "ADDRESS: cause", if the stream was given up.
    };

    using News = std::variant<Connected, Disconnected, Gap, Dropped, Motion, Event, Finished>;

    std::string stream;  ///< The name of its folder.
    WallTime time;       ///< When this was told.
    News news;
};

/// One line of JSON, without its line end.
[[nodiscard]] std::string to_json(const Notice& notice);

/// Called from the streams' threads, one call at a time. A slow one makes them drop frames.
using NoticeCallback = std::function<void(const Notice&)>;

/// Watches `inputs`: rtsp(s) or http(s) URLs, FIFOs, files, or "-" for standard input. Returns when
/// each has ended or was given up, or once `run.stop` is requested and the files are finished.
/// Throws OptionError and OutputError, and passes on what `on_notice` throws; all streams then
/// stop.
void watch(const std::vector<std::string>& inputs, const WatchOptions& options,
           const NoticeCallback& on_notice, const RunOptions& run = {});

}  // namespace keyreel
