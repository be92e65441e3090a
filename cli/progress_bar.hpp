#pragma once

#include <chrono>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>

namespace indicators {
class ProgressBar;
}

namespace keyreel::cli {

/// One line on stderr, which must be a terminal, with the stage, its share done and the time
/// left. Make it before any other thread.
class ProgressBar {
public:
    ProgressBar();
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void update(std::string_view stage, double done);

    /// Erases the line until the next update, so that something else can be printed.
    void clear();

private:
    std::ostringstream line_;
    std::unique_ptr<indicators::ProgressBar> bar_;
    std::string stage_;
    std::chrono::steady_clock::time_point drawn_at_;
    bool visible_ = false;
};

}  // namespace keyreel::cli
