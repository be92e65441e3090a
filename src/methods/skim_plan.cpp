#include "methods/skim_plan.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "core/median.hpp"
#include "features/statistics.hpp"
#include "media/video.hpp"

namespace keyreel::methods {
namespace {

constexpr double between_keys = 0.9;
constexpr double within_gop = 0.45;

/// In a GOP shorter than this many seconds, the key frame tells enough.
constexpr double brief_gop = 2.1;

/// Whether the longer GOPs spend bits at one rate throughout, as rate control or noise makes them.
bool sizes_are_flat(const VideoIndex& index, std::span<const Gop> gops) {
    constexpr double least_block_seconds = 2;
    std::vector<float> rates;
    for (const Gop& gop : gops) {
        // From the end, to leave out what rate control saves just after the key picture.
        FrameRange block{gop.frames.end, gop.frames.end};
        for (double bytes = 1; --block.first > gop.frames.first;) {
            bytes += index.packet_of(block.first).payload;
            const double seconds = index.time(block).seconds();
            if (seconds < least_block_seconds) continue;
            rates.push_back(static_cast<float>(std::log(std::exchange(bytes, 1) / seconds)));
            block.end = block.first;
        }
    }
    return !rates.empty() && features::moments_of(rates).deviation < 0.15F;
}

/// A key picture with fewer bytes than this may be the blank before a fade in.
float faint_key_payload(const VideoIndex& index, std::span<const Gop> gops) {
    std::vector<float> payloads;
    for (const Gop& gop : gops) {
        payloads.push_back(static_cast<float>(index.packets[gop.packet].payload));
    }
    return 0.1F * median_of(payloads);
}

/// Collects samples, and counts what has to be decoded for them.
struct Sampler {
    const VideoIndex& index;
    std::vector<std::int32_t> samples;
    std::int64_t to_decode = 0;

    /// Takes `frame` if the last sample is `seconds` old.
    bool offer(std::int64_t frame, double seconds) {
        if (!samples.empty() && index.time({samples.back(), frame}).seconds() < seconds)
            return false;
        samples.push_back(static_cast<std::int32_t>(frame));
        return true;
    }

    void sample_key(std::int64_t frame) { to_decode += offer(frame, between_keys) ? 1 : 0; }

    /// Samples, up to the time `until`, those of a GOP's `frames` that have to be decoded anyway.
    void sample_gop(FrameRange frames, double until) {
        for (auto frame = frames.first; frame < frames.end && index.seconds(frame) <= until;
             ++frame) {
            if (index.packet_of(frame).disposable) continue;
            offer(frame, within_gop);
            ++to_decode;
        }
    }
};

}  // namespace

std::vector<std::int32_t> plan_samples(const VideoIndex& index, FrameRange range) {
    const auto gops = index.gops_over(range);
    const bool flat = sizes_are_flat(index, gops);
    const float faint = faint_key_payload(index, gops);
    const double longest_unseen = std::clamp(index.time(range).seconds() / 6, brief_gop, 30.0);

    Sampler sampler{index};
    for (const Gop& gop : gops) {
        const FrameRange frames{std::max(gop.frames.first, range.first),
                                std::min(gop.frames.end, range.end)};
        sampler.sample_key(frames.first);
        const bool key_tells =
            !flat && static_cast<float>(index.packets[gop.packet].payload) >= faint;
        if (index.time(frames).seconds() > brief_gop) {
            sampler.sample_gop({frames.first + 1, frames.end},
                               index.seconds(frames.end) - (key_tells ? longest_unseen : 0));
        }
    }
    // Where GOPs are that long, the second look would decode as much again.
    return sampler.to_decode * 2 > range.size() ? media::every_frame(range) : sampler.samples;
}

}  // namespace keyreel::methods
