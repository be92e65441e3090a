#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "keyreel/features.hpp"
#include "media/video.hpp"

namespace keyreel::methods {

/// Gives frames their rows of any feature set. Codes and pixels are never all in memory.
class RowReader {
public:
    using Sink = std::function<void(std::int64_t frame, const media::Glance& glance,
                                    std::vector<float> row)>;

    /// `video` must outlive the reader. Codes need an `encoder`, and no other set takes one. A set
    /// that is neither codes nor pixels is measured here, whole.
    RowReader(media::Video& video, const FeatureOptions& options, std::optional<Model> encoder);

    /// Gives `sink` the undamaged ones of `frames`, in order, on the calling thread.
    void read(std::span<const std::int32_t> frames, const Sink& sink) const;

private:
    media::Video& video_;
    std::optional<Model> encoder_;
    std::optional<FeatureTable> table_;
};

}  // namespace keyreel::methods
