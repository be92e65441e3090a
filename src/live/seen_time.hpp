#pragma once

#include <deque>

namespace keyreel::live {

/// A clock that all but stands still while nothing is looked at. By it, motion on both sides of
/// dropped or damaged frames is one event, and a lead-in or lead-out reaches across them.
class SeenTime {
public:
    /// Nothing was looked at between these times of the stream.
    void skip(double from, double to) {
        constexpr double counted = 0.5;
        if (to - from <= counted) return;
        skips_.push_back({.at = seen(from) + (counted / 2), .length = to - from - counted});
        skipped_ += skips_.back().length;
    }

    /// For a time of the stream that lies after all skips.
    [[nodiscard]] double seen(double in_stream) const { return in_stream - skipped_; }

    [[nodiscard]] double in_stream(double seen) const {
        double seconds = seen + skipped_;
        for (const Skip& skip : skips_) seconds -= skip.at > seen ? skip.length : 0;
        return seconds;
    }

    /// No earlier time will be asked for.
    void forget_before(double seen) {
        while (!skips_.empty() && skips_.front().at < seen) skips_.pop_front();
    }

private:
    struct Skip {
        double at;
        double length;
    };

    std::deque<Skip> skips_;
    double skipped_ = 0;
};

}  // namespace keyreel::live
