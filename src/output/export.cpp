#include "output/export.hpp"

#include <array>

namespace keyreel {

std::string_view to_string(ExportFormat format) {
    constexpr std::array names{"otio", "fcpxml", "edl", "csv", "chapters", "vtt", "gif"};
    return names.at(static_cast<std::size_t>(format));
}

}  // namespace keyreel
