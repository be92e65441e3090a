#include "event_options.hpp"

#include "keyreel/keyreel.hpp"
#include "option_kinds.hpp"

namespace keyreel::cli {

void add_event_options(CLI::App&, EventOptions&) {}

void add_event_skim_options(CLI::App&, Sections&) {}

}  // namespace keyreel::cli
