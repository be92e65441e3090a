#include "methods/pixels.hpp"

#include "keyreel/error.hpp"

namespace keyreel::methods {

Features measure_pixels(media::Video&) { throw OptionError("this is not built yet"); }

}  // namespace keyreel::methods
