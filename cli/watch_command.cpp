#include "watch_command.hpp"

#include "keyreel/keyreel.hpp"
#include "option_kinds.hpp"

namespace keyreel::cli {

void add_watch_options(CLI::App&, Request&) {}

Faults run_watch(const Request&) { throw OptionError("this is not built yet"); }

}  // namespace keyreel::cli
