#include "features/visual.hpp"

#include <fmt/format.h>

#include "pretrained/networks.hpp"

namespace keyreel::features {

std::vector<std::string> visual_feature_names() {
    std::vector<std::string> names;
    for (const char* histogram : {"red", "green", "blue", "grey", "saturation"}) {
        for (int bin = 0; bin < 8; ++bin) names.push_back(fmt::format("{}_{}", histogram, bin));
    }
    for (int bin = 0; bin < 5; ++bin) names.push_back(fmt::format("max_by_mean_{}", bin));
    names.insert(names.end(), {"difference", "face_count", "face_area", "flow_speed",
                               "flow_deviation", "flow_ratio", "shot_length"});
    for (const char* statistic : {"count", "confidence", "area"}) {
        for (const std::string_view kind : pretrained::object_kinds) {
            names.push_back(fmt::format("{}_{}", kind, statistic));
        }
    }
    for (std::string& name : names) name.insert(0, "visual_");
    return names;
}

}  // namespace keyreel::features
