#include <fmt/chrono.h>
#include <fmt/format.h>
#include <array>
#include <cmath>
#include <cstdlib>
#include <ctime>

#include "keyreel/output.hpp"
#include "keyreel/watch.hpp"
#include "output/json.hpp"

namespace keyreel {
namespace {

using output::Json;

double to_milliseconds(double seconds) { return std::round(seconds * 1000) / 1000; }

Json span_fields(WallTime start, WallTime end) {
    return {{"start", format_wall_time(start)},
            {"end", format_wall_time(end)},
            {"duration", std::chrono::duration<double>(end - start).count()}};
}

Json news_fields(const Notice::Connected& news) {
    Json json{{"address", printable(news.address)},
              {"codec", news.codec},
              {"width", news.width},
              {"height", news.height},
              {"sound", news.sound}};
    output::put_path(json, "directory", news.directory);
    return json;
}

Json news_fields(const Notice::Disconnected& news) {
    return {{"cause", news.cause}, {"retry_in", news.retry_seconds}};
}

Json news_fields(const Notice::Gap& news) {
    constexpr std::array causes{"disconnected", "missing", "damage"};
    Json json = span_fields(news.start, news.end);
    json["cause"] = causes.at(static_cast<std::size_t>(news.cause));
    return json;
}

Json news_fields(const Notice::Dropped& news) {
    Json json = span_fields(news.start, news.end);
    json["frames"] = news.frames;
    return json;
}

Json news_fields(const Notice::Motion& news) {
    return {{"start", format_wall_time(news.start)}, {"offset", to_milliseconds(news.offset)}};
}

Json news_fields(const Notice::Event& news) {
    Json json = span_fields(news.start, news.end);
    json["offset"] = to_milliseconds(news.offset);
    json["cut_short"] = news.cut_short;
    output::put_path(json, "keyframe", news.keyframe);
    json["keyframe_time"] = format_wall_time(news.keyframe_time);
    if (!news.clip.empty()) {
        output::put_path(json, "clip", news.clip);
        json["clip_start"] = format_wall_time(news.clip_start);
    }
    return json;
}

Json news_fields(const Notice::Finished& news) {
    Json json{{"frames", news.frames}, {"decoded", news.decoded}, {"dropped", news.dropped}};
    if (!news.error.empty()) json["error"] = printable(news.error);
    return json;
}

}  // namespace

std::string format_wall_time(WallTime time) {
    const auto whole = std::chrono::floor<std::chrono::seconds>(time);
    const std::time_t since_epoch = whole.time_since_epoch().count();
    std::tm local{};
    localtime_r(&since_epoch, &local);
    const auto minutes_off = std::abs(local.tm_gmtoff) / 60;
    return fmt::format("{:%FT%T}.{:03}{}{:02}:{:02}", local, (time - whole).count(),
                       local.tm_gmtoff < 0 ? '-' : '+', minutes_off / 60, minutes_off % 60);
}

std::string to_json(const Notice& notice) {
    constexpr std::array types{"connected", "disconnected", "gap",     "dropped",
                               "motion",    "event",        "finished"};
    static_assert(types.size() == std::variant_size_v<Notice::News>);
    Json json{{"type", types.at(notice.news.index())},
              {"stream", printable(notice.stream)},
              {"time", format_wall_time(notice.time)}};
    json.update(std::visit([](const auto& news) { return news_fields(news); }, notice.news));
    return json.dump();
}

}  // namespace keyreel
