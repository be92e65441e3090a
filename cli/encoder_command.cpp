#include "encoder_command.hpp"

#include "keyreel/keyreel.hpp"
#include "option_kinds.hpp"

namespace keyreel::cli {

void add_encoder_options(CLI::App&, Request&) {}

Faults run_encoder_training(const Request&, const std::function<void()>&) {
    throw OptionError("this is not built yet");
}

}  // namespace keyreel::cli
