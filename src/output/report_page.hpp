#pragma once

#include <string_view>

namespace keyreel::output {

/// The files of src/output/report/, which the build puts together.
struct ReportPage {
    std::string_view html;  ///< With the style in it, and "{{name}}" for what is filled in.
    std::string_view script;
};

[[nodiscard]] ReportPage report_page();

}  // namespace keyreel::output
