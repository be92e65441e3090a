#pragma once

#include <cstdint>
#include <future>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "features/cues.hpp"
#include "keyreel/analysis.hpp"
#include "media/audio.hpp"
#include "media/video.hpp"
#include "segment/shot_detector.hpp"
#include "select/footage.hpp"

namespace keyreel::methods {

/// The default method's skim. docs/skim.md tells the whole of it.
class SkimMaker {
public:
    /// Starts to measure the sound, on a thread of its own. `video` must outlive the maker.
    SkimMaker(media::Video& video, const SkimOptions& options, const std::stop_token& stop);
    ~SkimMaker();

    /// Takes the frames of plan_samples(), or more, in order.
    void see(std::int64_t frame, const media::Glance& glance);

    /// Takes what `detector` found in the whole selection, after every frame of that was shown.
    /// Without this, the clips are decoded to find their cuts.
    void know_shots(std::span<const segment::Boundary> boundaries,
                    const segment::ShotDetector& detector);

    struct Result {
        Importance importance;
        Skim skim;
        std::optional<std::string> warning;
    };

    [[nodiscard]] Result finish();

private:
    media::Video& video_;
    SkimOptions options_;
    std::optional<select::Joints> joints_;
    FrameRange range_;  ///< The part of the selection that clips can lie in.
    features::CueMeter meter_;
    select::Scrutiny known_;
    bool knows_shots_ = false;

    std::stop_source stop_listening_;
    std::stop_callback<std::function<void()>> pass_on_stop_;
    std::future<std::optional<media::Loudness>> loudness_;
};

}  // namespace keyreel::methods
