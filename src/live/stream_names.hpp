#pragma once

#include <string>
#include <vector>

#include "media/live_address.hpp"

namespace keyreel::live {

/// The names of the streams' folders: `given`, or if there are none, made from the addresses. They
/// differ, hold no secret, and don't depend on the order. Throws OptionError.
[[nodiscard]] std::vector<std::string> stream_names(
    const std::vector<media::LiveAddress>& addresses, const std::vector<std::string>& given);

}  // namespace keyreel::live
