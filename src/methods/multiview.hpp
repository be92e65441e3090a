#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "keyreel/analysis.hpp"
#include "media/video.hpp"
#include "methods/multiview_rows.hpp"
#include "select/row_picker.hpp"
#include "select/score_track.hpp"

namespace keyreel::methods {

/// Throws OptionError for a model or an option that the features to pick by have no use for.
void check_multiview(const Sections& sections);

/// The multiview method on one video. docs/multiview.md tells the whole of it.
class Multiview {
public:
    /// Finds the events unless they are given or all moves, and fits an encoder unless there is one
    /// or none is needed. `video` must outlive it.
    Multiview(media::Video& video, const Sections& sections,
              const std::optional<std::vector<Event>>& events);

    /// In time order. None if the moving stretches hold too few clear and different pictures.
    [[nodiscard]] std::vector<select::Pick> picks(const KeyframeOptions& options);

    /// A row for each second. It favours motion, and the picks that the content calls for, whatever
    /// picks were asked for before.
    [[nodiscard]] select::ScoreTrack importance();

private:
    /// What one pass over some frames found.
    struct Survey {
        std::vector<std::int32_t> frames;
        std::size_t room = 0;
        select::RowPicker picker;
        std::vector<float> motion;  ///< For each second: the most of the picture that changed.
    };

    void keep_to(std::span<const Event> events, const EventOptions& options);

    /// Makes one unless the last will serve. With `until_lull` it gives up, and leaves none, soon
    /// after a second in which no motion is seen.
    void survey_for(const KeyframeOptions& options, bool until_lull = false);
    [[nodiscard]] bool take_survey(Survey& survey, bool until_lull) const;

    media::Video& video_;
    MultiviewOptions options_;
    std::vector<FrameRange> stretches_;
    std::vector<select::Motion> motions_;
    std::unique_ptr<RowReader> rows_;
    std::unique_ptr<Survey> survey_;
};

}  // namespace keyreel::methods
