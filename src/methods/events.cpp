#include "methods/events.hpp"

#include "keyreel/error.hpp"

namespace keyreel::methods {

void check_events(const EventOptions&) {}

std::vector<Event> find_events(media::Video&, const EventOptions&, const StillCallback&) {
    throw OptionError("this is not built yet");
}

}  // namespace keyreel::methods
