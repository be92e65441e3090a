#include "segment/shot_window.hpp"

#include <cmath>

#include "segment/shot_pattern.hpp"

namespace keyreel::segment {

void FrameWindow::push(std::int64_t frame, double seconds, const Thumbnail& picture) {
    const Area area = inside_bars(picture, picture);
    const Tone tone = tone_of(picture, area);
    const bool barred = area.cells() < Area{}.cells();
    entries_.push_back({Sample{
        .frame = frame,
        .seconds = seconds,
        .brightness = barred ? tone_of(picture).brightness : tone.brightness,
        .tone = tone,
        .step = entries_.empty() ? 0 : difference(entries_.back().sample.picture, picture),
        .picture = picture,
    }});
}

void FrameWindow::drop_first() {
    entries_.pop_front();
    ++first_;
}

double FrameWindow::seconds_between(Position a, Position b) const {
    return std::abs((*this)[a].seconds - (*this)[b].seconds);
}

float FrameWindow::mismatch(Position from, Position to) const {
    const auto [known, is_new] = entry(to).mismatch_from.try_emplace(from);
    if (is_new) {
        known->second = pattern_mismatch((*this)[from].picture, (*this)[to].picture);
    }
    return known->second;
}

const Change& FrameWindow::change_in_place(Position step) const {
    std::unique_ptr<Change>& known = entry(step).change_in_place;
    if (!known) {
        known = std::make_unique<Change>(
            Change::in_place((*this)[step - 1].picture, (*this)[step].picture));
    }
    return *known;
}

}  // namespace keyreel::segment
