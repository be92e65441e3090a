#include "methods/seconds.hpp"

#include "keyreel/error.hpp"

namespace keyreel::methods {

Features measure_seconds(media::Video&, SecondSets, const FusionOptions&) {
    throw OptionError("this is not built yet");
}

}  // namespace keyreel::methods
