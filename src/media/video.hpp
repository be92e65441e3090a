#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/ordered_parallel.hpp"
#include "core/progress.hpp"
#include "core/video_index.hpp"
#include "keyreel/analysis.hpp"
#include "media/frame.hpp"

namespace keyreel::media {

enum class Quality : std::uint8_t {
    exact,
    draft,  ///< Without the loop filter: a quarter faster, and good for thumbnails only.
};

/// Frames for one worker to decode in one go. They ascend, and there is at least one.
using Run = std::vector<std::int32_t>;

[[nodiscard]] std::vector<std::int32_t> every_frame(FrameRange range);

/// Makes runs of ascending `frames`: one for each GOP, but short neighbours share one.
[[nodiscard]] std::vector<Run> split_into_runs(const VideoIndex& index,
                                               std::span<const std::int32_t> frames);

/// One pass over a video.
struct Pass {
    std::string_view stage;  ///< For the progress callback.
    std::vector<Run> runs;
    Quality quality = Quality::exact;
};

/// Gives a run's next frame, or none at its end.
using FrameSource = std::function<std::optional<Frame>()>;

struct Part;

/// An opened and indexed recording, and the one way to decode it. Its parts read as one video.
class Video {
public:
    /// Throws InputError if a part holds no video that can be decoded, and OptionError if `run`
    /// selects none of it. `run` must outlive the video.
    Video(const Recording& recording, const RunOptions& run);
    ~Video();

    [[nodiscard]] const VideoIndex& index() const;

    /// Its size is zero until a frame has been decoded, or `note_read_as_coded` was called.
    [[nodiscard]] const Source& source() const;

    /// Whether all its files have this codec, as `Source::codec` names it.
    [[nodiscard]] bool is_coded_in(std::string_view codec) const;

    /// The file that holds `frame`. For src/media only.
    [[nodiscard]] const Part& part_of(std::int64_t frame) const;

    /// The frames that `from` and `to` select; never empty.
    [[nodiscard]] FrameRange selection() const;

    /// What it was opened with.
    [[nodiscard]] const RunOptions& run() const { return run_; }

    /// The selection's share in each file that has one, in order.
    [[nodiscard]] std::vector<FrameRange> selection_by_part() const;

    /// How many threads to keep busy.
    [[nodiscard]] int threads() const;

    /// Decodes the runs in parallel. On a worker's thread, `examine(next_frame, emit)` pulls one
    /// run's frames from a FrameSource and calls `emit(Item, bytes that it holds)` at will. On the
    /// calling thread, `consume(Item&&)` then gets every item in order.
    template <class Item, class Examine, class Consume>
    void scan(const Pass& pass, Examine examine, Consume consume) {
        const int workers = begin_pass(pass);
        OrderedParallel<Item> parallel(pass.runs.size(), budget_per_worker() * workers);
        Progress progress(run_, pass.stage);
        parallel.run(
            workers,
            [&](int worker, std::size_t task) {
                decode(worker, pass, task, [&](const FrameSource& next_frame) {
                    examine(next_frame, [&](Item item, std::size_t bytes) {
                        parallel.emit(task, std::move(item), bytes);
                    });
                });
            },
            consume, [&] { progress.update(share_done()); });
    }

    /// Records a pass that read the selection from a CodedStream, and met `damage` there.
    void note_read_as_coded(std::span<const FrameRange> damage);

    /// From now on no frame is marked as damaged: for a video that has no others.
    void tolerate_damage();

    /// The source, and what all passes so far have decoded and found lost. Throws InputError if
    /// they got no picture at all.
    [[nodiscard]] Summary summary() const;

    /// The same, whether or not they got one.
    [[nodiscard]] Summary summary_so_far() const;

private:
    struct State;

    /// Returns the number of workers.
    int begin_pass(const Pass& pass);
    void decode(int worker, const Pass& pass, std::size_t task,
                const std::function<void(const FrameSource&)>& examine);
    [[nodiscard]] std::size_t budget_per_worker() const;
    [[nodiscard]] double share_done() const;

    const RunOptions& run_;
    std::unique_ptr<State> state_;
};

}  // namespace keyreel::media
