#include <algorithm>
#include <chrono>
#include <deque>
#include <future>
#include <memory>
#include <semaphore>
#include <stdexcept>
#include <utility>
#include <vector>

#include "features/coding.hpp"
#include "hevc/reader.hpp"
#include "media/hevc_encoder.hpp"
#include "methods/coding.hpp"

namespace keyreel::methods {
namespace {

/// Pictures this small keep no two cores busy, so stretches of the video are coded side by side.
/// They start at multiples of this, whatever the threads and the selection are.
constexpr std::int64_t stretch_frames = 128;

/// Each is coded from this many frames earlier on, for the effect of its I picture to fade.
constexpr std::int64_t lead_in_frames = 8;

/// Frames of one size for one encoder.
struct Stretch {
    std::int64_t first_frame = 0;  ///< Those before it are the lead-in.
    std::vector<media::Miniature> pictures;
};

std::int64_t stretch_start(std::int64_t frame) { return frame - (frame % stretch_frames); }

void measure(Stretch stretch, features::CodingTable& table) {
    media::HevcEncoder encoder(stretch.pictures.front().size);
    features::CodingContext context;
    hevc::Reader reader({}, {}, [&](const hevc::Picture& picture) {
        if (picture.damaged) throw std::logic_error("a picture that x265 coded could not be read");
        if (picture.tag >= stretch.first_frame) {
            table.set(picture.tag, features::describe_coding(picture, context));
        }
        return [] {};
    });
    for (media::Miniature& miniature : stretch.pictures) {
        const media::CodedMiniature coded = encoder.encode(miniature);
        context = {.turn = miniature.turn, .errors = coded.errors};
        reader.push(coded.bytes, miniature.frame.number);
        miniature.frame = {};
    }
}

/// Gathers miniatures into stretches, and measures each on a thread of its own.
class StretchMeter {
public:
    StretchMeter(features::CodingTable& table, int threads) : table_(table), idle_(threads) {}

    /// Frames ascend. Waits if a stretch is complete and all threads are at work.
    void add(media::Miniature miniature) {
        const std::int64_t frame = miniature.frame.number;
        if (!gathered_.pictures.empty()) {
            const media::Miniature& last = gathered_.pictures.back();
            if (last.size.width != miniature.size.width) {
                start(std::exchange(gathered_, {}));
            } else if (stretch_start(frame) > last.frame.number) {
                start(std::exchange(gathered_, lead_in_to(stretch_start(frame))));
            }
        }
        gathered_.pictures.push_back(std::move(miniature));
    }

    /// Waits until the table has every row.
    void finish() {
        if (!gathered_.pictures.empty()) start(std::move(gathered_));
        for (std::future<void>& task : tasks_) task.get();
    }

private:
    [[nodiscard]] Stretch lead_in_to(std::int64_t first_frame) const {
        const auto is_too_early = [&](const media::Miniature& miniature) {
            return miniature.frame.number < first_frame - lead_in_frames;
        };
        const auto& pictures = gathered_.pictures;
        return {first_frame,
                {std::ranges::partition_point(pictures, is_too_early), pictures.end()}};
    }

    void start(Stretch stretch) {
        idle_.acquire();
        const auto work = [this](Stretch own) {
            const auto release = [](std::counting_semaphore<>* idle) { idle->release(); };
            const std::unique_ptr<std::counting_semaphore<>, decltype(release)> turn(&idle_);
            measure(std::move(own), table_);
        };
        tasks_.push_back(std::async(std::launch::async, work, std::move(stretch)));
        while (!tasks_.empty() &&
               tasks_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
            tasks_.front().get();
            tasks_.pop_front();
        }
    }

    features::CodingTable& table_;
    Stretch gathered_;
    std::counting_semaphore<> idle_;
    std::deque<std::future<void>> tasks_;  ///< Last, since destroying one waits for it.
};

}  // namespace

FeatureTable code_anew(media::Video& video) {
    const FrameRange selection = video.selection();
    // The frames before the selection that its values depend on.
    const std::int64_t first =
        std::max<std::int64_t>(stretch_start(selection.first) - lead_in_frames, 0);

    features::CodingTable table(video.index(), selection);
    StretchMeter meter(table, video.threads());
    video.scan<media::Miniature>(
        {"measuring",
         media::split_into_runs(video.index(), media::every_frame({first, selection.end}))},
        [](const media::FrameSource& next_frame, const auto& emit) {
            while (const auto frame = next_frame()) {
                if (frame->damaged) continue;
                media::Miniature miniature = media::make_miniature(*frame);
                const std::size_t bytes = miniature.frame.bytes();
                emit(std::move(miniature), bytes);
            }
        },
        [&](media::Miniature&& miniature) { meter.add(std::move(miniature)); });
    meter.finish();
    // Where the frames' order is not known, as in VC-1, the decoder may pass over a sound one.
    table.bridge_gaps(video.summary().lost);
    return std::move(table).finish();
}

}  // namespace keyreel::methods
