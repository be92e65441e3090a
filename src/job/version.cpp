#include "keyreel/keyreel.hpp"

namespace keyreel {

std::string_view version() { return KEYREEL_VERSION; }

}  // namespace keyreel
