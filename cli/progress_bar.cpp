#include "progress_bar.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <indicators/progress_bar.hpp>
#include <iostream>
#include <utility>

namespace keyreel::cli {
namespace {

constexpr std::size_t steps = 1000;
constexpr auto redraw_interval = std::chrono::milliseconds(100);

constexpr std::string_view erase_rest = "\x1b[K";
// With wrapping off, a narrow terminal cuts the line short instead of scrolling.
constexpr std::string_view wrap_off = "\x1b[?7l";
constexpr std::string_view wrap_on = "\x1b[?7h";

}  // namespace

ProgressBar::ProgressBar() {
    // indicators adopts the environment's locale, and crashes if that one is not installed.
    setenv("LC_ALL", "C", 1);
}

ProgressBar::~ProgressBar() { clear(); }

void ProgressBar::update(std::string_view stage, double done) {
    const auto now = std::chrono::steady_clock::now();
    if (!bar_ || stage != stage_) {
        namespace option = indicators::option;
        stage_ = stage;
        bar_ = std::make_unique<indicators::ProgressBar>(
            option::BarWidth{30}, option::PrefixText{stage_ + " "}, option::ShowPercentage{true},
            option::ShowRemainingTime{true}, option::PostfixText{"left"},
            option::MaxProgress{steps}, option::Stream{line_});
    } else if (now - drawn_at_ < redraw_interval) {
        return;
    }
    drawn_at_ = now;
    line_.str("");
    // A full bar would end its line and stay on the screen.
    bar_->set_progress(static_cast<std::size_t>(std::clamp(done * steps, 0.0, steps - 1.0)));
    const std::string_view padded = line_.view();
    const std::string_view text = padded.substr(0, padded.find_last_not_of(" \r") + 1);
    std::cerr << fmt::format("{}{}{}{}", wrap_off, text, erase_rest, wrap_on);
    visible_ = true;
}

void ProgressBar::clear() {
    if (std::exchange(visible_, false)) std::cerr << '\r' << erase_rest;
}

}  // namespace keyreel::cli
