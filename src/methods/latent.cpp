#include "methods/latent.hpp"

#include "keyreel/error.hpp"

namespace keyreel::methods {

Model fit_encoder(media::Video&, std::span<const std::int32_t>) {
    throw OptionError("this is not built yet");
}

void encode_frames(media::Video&, const Model&, std::span<const std::int32_t>, const CodeSink&) {
    throw OptionError("this is not built yet");
}

Features measure_latent(media::Video&, const std::optional<Model>&) {
    throw OptionError("this is not built yet");
}

}  // namespace keyreel::methods
