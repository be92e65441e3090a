#include "methods/coding.hpp"

#include <utility>

namespace keyreel::methods {

Features measure_coding(media::Video& video, bool reencode) {
    std::optional<FeatureTable> table = reencode ? std::nullopt : read_as_coded(video);
    const FeatureOptions kind{.set = FeatureSet::coding, .reencode = !table};
    if (!table) table = code_anew(video);
    Summary met = video.summary();
    return {std::move(*table), kind, std::move(met.lost), std::move(met.warnings)};
}

}  // namespace keyreel::methods
