#include "methods/multiview_rows.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "methods/features.hpp"
#include "methods/latent.hpp"
#include "methods/onlooker.hpp"
#include "methods/pixels.hpp"
#include "select/table_rows.hpp"

namespace keyreel::methods {
namespace {

void glance_at_frames(media::Video& video, std::span<const std::int32_t> frames,
                      const Onlooker::See& see) {
    show_to({frames, see}, video, "finding key frames", media::Quality::exact);
}

void read_codes(media::Video& video, const Model& encoder, std::span<const std::int32_t> frames,
                const RowReader::Sink& sink) {
    std::queue<media::Glance> waiting;  // For their codes.
    const auto pass_on = [&](std::int64_t frame, std::span<const float> code) {
        sink(frame, waiting.front(), {code.begin(), code.end()});
        waiting.pop();
    };
    encode_frames(video, encoder, frames, pass_on,
                  [&](std::int64_t, const media::Glance& glance) { waiting.push(glance); });
}

}  // namespace

RowReader::RowReader(media::Video& video, const FeatureOptions& options,
                     std::optional<Model> encoder)
    : video_(video), encoder_(std::move(encoder)) {
    if (!encoder_ && options.set != FeatureSet::pixels) {
        table_ = measure(video, options).table;
    }
}

void RowReader::read(std::span<const std::int32_t> frames, const Sink& sink) const {
    if (encoder_) {
        read_codes(video_, *encoder_, frames, sink);
    } else if (table_) {
        const select::TableRows rows(*table_, /*standardise=*/true);
        const std::span<const double> times = table_->times();
        if (times.empty()) return;
        glance_at_frames(video_, frames, [&](std::int64_t frame, const media::Glance& glance) {
            constexpr double rounding = 2e-6;  // Of a row's time, against its frame's.
            const double time = video_.index().seconds(frame) + rounding;
            const auto later = std::upper_bound(times.begin() + 1, times.end(), time);
            std::vector<float> row = rows[later - times.begin() - 1];
            // Among equal rows, as those of silence, a faint trace of the time spreads the picks.
            row.push_back(0.01 * time / video_.index().duration().seconds());
            sink(frame, glance, std::move(row));
        });
    } else {
        glance_at_frames(video_, frames, [&](std::int64_t frame, const media::Glance& glance) {
            sink(frame, glance, pixels_of(glance.thumbnail));
        });
    }
}

}  // namespace keyreel::methods
