#include "methods/events_idle.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "core/median.hpp"
#include "core/ranges.hpp"

namespace keyreel::methods {
namespace {

/// Sizes are summed over this long, so that an object stands out from their noise.
constexpr double window_seconds = 0.25;

/// The idle level is taken from about this much video around.
constexpr double level_seconds = 120;

/// Some predicted frames in succession.
struct SizeWindow {
    FrameRange frames;
    double bytes = 0;  ///< For each of them.
    bool suspect = false;
};

/// Encoders go on refining a key picture, so the first windows of a GOP have levels of their own.
using WindowsByPlace = std::array<std::vector<SizeWindow>, 3>;

struct SizeSamples {
    WindowsByPlace windows;
    WindowsByPlace references;  ///< Single frames, by their kind.
    WindowsByPlace disposables;
};

/// Adds the windows that may hold `extra` bytes more than they would if idle.
void add_outliers(WindowsByPlace& windows, double extra, std::vector<FrameRange>& costly) {
    for (std::vector<SizeWindow>& alike : windows) {
        if (alike.empty()) continue;
        std::ranges::sort(alike, {}, &SizeWindow::bytes);
        // Events only add, so the cheaper half shows the noise.
        const double level = alike[(alike.size() - 1) / 2].bytes;
        const double deviation = level - alike[alike.size() / 6].bytes;
        const double margin = std::min(extra - (1.5 * deviation), 2 + (4 * deviation));
        for (const SizeWindow& window : alike) {
            if (window.suspect || margin < deviation || window.bytes > level + margin) {
                costly.push_back(window.frames);
            }
        }
    }
}

/// Weighs the GOPs of one block.
class BlockWeigher {
public:
    BlockWeigher(const VideoIndex& index, std::span<const Gop> gops, double least_size)
        : index_(index), gops_(gops), frames_{gops.front().frames.first, gops.back().frames.end} {
        // The least object pays for its vectors, and for the background that it uncovers.
        constexpr double least_bytes = 10;
        const double key = median_of(gops, [&](const Gop& gop) { return payload_of(gop); });
        object_bytes_ = least_bytes + (least_size * key);
        usual_bytes_ =
            median_of(std::span(index.frame_packet).subspan(frames_.first, frames_.size()),
                      [&](int packet) { return index.packets[packet].payload; });
    }

    void add_costly(std::vector<FrameRange>& costly) const {
        // Larger frames code noise, or fill a set rate, and an object can take the place of that.
        constexpr double most_objects_in_an_idle_frame = 4;
        constexpr std::size_t fewest_gops = 3;
        if (usual_bytes_ > most_objects_in_an_idle_frame * object_bytes_ ||
            gops_.size() < fewest_gops) {
            costly.push_back(frames_);
            return;
        }
        SizeSamples samples;
        for (const Gop& gop : gops_) {
            if (gop.frames.size() == 1 || !index_.packets[gop.packet].intra) {
                costly.push_back(gop.frames);
            } else {
                sample(gop, samples);
            }
        }
        // A small object may cost next to nothing once it is there, but it has to be drawn first.
        add_outliers(samples.windows, object_bytes_, costly);
        add_outliers(samples.references, 2 * object_bytes_, costly);
        add_outliers(samples.disposables, 2 * object_bytes_, costly);
    }

private:
    [[nodiscard]] double payload_of(const Gop& gop) const {
        return index_.packets[gop.packet].payload;
    }

    void sample(const Gop& gop, SizeSamples& samples) const {
        const FrameRange predicted{gop.frames.first + 1, gop.frames.end};
        const std::int64_t count = std::clamp<std::int64_t>(
            std::llround(index_.time(predicted).seconds() / window_seconds), 1, predicted.size());
        const auto edge = [&](std::int64_t number) {
            return predicted.first + (number * predicted.size() / count);
        };
        for (std::int64_t number = 0; number < count; ++number) {
            const auto place = std::min<std::size_t>(number, samples.windows.size() - 1);
            SizeWindow window{.frames = {edge(number), edge(number + 1)}};
            for (std::int64_t frame = window.frames.first; frame < window.frames.end; ++frame) {
                const PacketInfo& packet = index_.packet_of(frame);
                const double bytes = bytes_of(frame);
                (packet.disposable ? samples.disposables : samples.references)[place].push_back(
                    {{frame, frame + 1}, bytes, packet.suspect || packet.broken});
                window.bytes += bytes / static_cast<double>(window.frames.size());
            }
            samples.windows[place].push_back(window);
        }
    }

    /// What a frame costs, less what a burnt-in clock costs at that point of every second. A hidden
    /// picture is paid for by the frame after it.
    [[nodiscard]] double bytes_of(std::int64_t frame) const {
        double bytes = index_.packet_of(frame).payload;
        for (int packet = index_.frame_packet[frame] - 1;
             packet >= 0 && index_.packets[packet].frame == PacketInfo::no_frame; --packet) {
            bytes += index_.packets[packet].payload;
        }
        if (bytes <= usual_bytes_ + object_bytes_) return bytes;
        constexpr double most_objects_in_a_tick = 8;
        const double tick = std::min(cost_each_second(frame, -1), cost_each_second(frame, 1));
        return bytes - std::clamp(std::min(tick, bytes) - usual_bytes_, 0.0,
                                  most_objects_in_a_tick * object_bytes_);
    }

    /// The usual payload of the predicted frames a few whole seconds away, in one direction.
    [[nodiscard]] double cost_each_second(std::int64_t frame, int direction) const {
        constexpr int reach = 6;
        const double half_a_frame = index_.time({frame, frame + 1}).seconds() / 2;
        std::vector<double> payloads;
        for (int step = 1; step <= reach; ++step) {
            const double seconds = index_.seconds(frame) + (direction * step) - half_a_frame;
            if (seconds < 0) break;
            const std::int64_t other = index_.first_frame_from(Time::from_seconds(seconds));
            if (other == index_.frame_count() || index_.packet_of(other).intra) continue;
            payloads.push_back(index_.packet_of(other).payload);
        }
        return payloads.empty() ? 0 : median_of(payloads);
    }

    const VideoIndex& index_;
    std::span<const Gop> gops_;
    FrameRange frames_;
    double object_bytes_ = 0;  ///< What the least object adds to each frame.
    double usual_bytes_ = 0;
};

}  // namespace

std::vector<FrameRange> find_costly_stretches(const VideoIndex& index, FrameRange frames,
                                              double least_size) {
    const std::span<const Gop> gops = index.gops_over(frames);
    const auto blocks = std::clamp<std::size_t>(
        static_cast<std::size_t>(index.time(frames).seconds() / level_seconds), 1, gops.size());
    std::vector<FrameRange> costly;
    for (std::size_t block = 0; block < blocks; ++block) {
        const std::size_t first = block * gops.size() / blocks;
        const std::size_t end = (block + 1) * gops.size() / blocks;
        BlockWeigher(index, gops.subspan(first, end - first), least_size).add_costly(costly);
    }
    for (FrameRange& range : costly) {
        range = {std::max(range.first, frames.first), std::min(range.end, frames.end)};
    }
    std::erase_if(costly, [](FrameRange range) { return range.empty(); });
    return joined(std::move(costly));
}

}  // namespace keyreel::methods
