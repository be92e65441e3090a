#pragma once

#include <chrono>
#include <string_view>

#include "keyreel/analysis.hpp"
#include "keyreel/error.hpp"

namespace keyreel {

/// One stage of a call's work. Use it on the caller's thread only.
class Progress {
public:
    /// `run` and `stage` must outlive this.
    Progress(const RunOptions& run, std::string_view stage) : run_(run), stage_(stage) {}

    /// Tells the caller the share `done`, at most 20 times a second. Throws Cancelled if the
    /// caller asked to stop.
    void update(double done) {
        const auto now = std::chrono::steady_clock::now();
        if (run_.progress && now >= next_report_) {
            next_report_ = now + std::chrono::milliseconds(50);
            run_.progress(stage_, done);
        }
        if (run_.stop.stop_requested()) throw Cancelled();
    }

private:
    const RunOptions& run_;
    std::string_view stage_;
    std::chrono::steady_clock::time_point next_report_;
};

}  // namespace keyreel
