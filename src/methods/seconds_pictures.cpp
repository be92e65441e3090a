#include "methods/seconds_pictures.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/module.hpp"
#include "core/task_pool.hpp"
#include "features/visual.hpp"
#include "methods/seconds_batches.hpp"
#include "pretrained/networks.hpp"
#include "segment/shot_detector.hpp"
#include "vision/vision.hpp"

namespace keyreel::methods {
namespace {

using features::Columns;
using features::Samples;
using features::SecondRows;

/// As many as a network runs at once. More would leave cores idle for longer at the end.
constexpr std::size_t pictures_per_batch = 5;

/// As displayed, and made no larger.
Image picture_to_measure(const media::Frame& frame) {
    const auto [width, height] = media::display_size(frame);
    const int longer = std::max({width, height, vision::measured_side});
    return media::make_still(frame, std::max(width * vision::measured_side / longer, 1));
}

class VisualReader {
public:
    VisualReader(const media::Video& video, const SecondRows& rows, int object_rate, TaskPool& pool)
        : index_(video.index()),
          meter_(rows, Time{1, video.source().rate.frame_length}.seconds()),
          searched_(rows.samples(object_rate)),
          sights_(pool, pictures_per_batch, load_module<vision::VisionModule>().examine,
                  std::bind_front(&VisualReader::take_sight, this)) {
        if (object_rate == 0) return;
        objects_.emplace(
            pool, pictures_per_batch,
            [detector = std::make_shared<const pretrained::Detector>(video.run())](
                const Image&, std::span<const Image> pictures) {
                return detector->detect(pictures);
            },
            [this](std::int64_t frame, const Objects& objects, bool) {
                meter_.see_objects(frame, objects);
            });
    }

    void glance(std::int64_t frame, const Thumbnail& thumbnail) {
        shots_.push(frame, index_.seconds(frame), thumbnail);
    }

    void see(std::int64_t frame, const Image& picture) {
        if (objects_ && std::ranges::binary_search(searched_, frame)) objects_->add(frame, picture);
        sights_.add(frame, picture);
    }

    void flush() {
        if (objects_) objects_->flush();
        sights_.flush();
    }

    void append_to(Columns& columns) {
        if (objects_) objects_->finish();
        sights_.finish();
        std::vector<std::int64_t> cuts;
        for (const segment::Boundary& boundary : shots_.finish()) cuts.push_back(boundary.frame);
        std::move(meter_).append_to(columns, cuts);
    }

private:
    using Objects = std::vector<pretrained::Detection>;

    void take_sight(std::int64_t frame, vision::Sight sight, bool is_repeat) {
        if (is_repeat) sight.motion = vision::Motion{};
        meter_.see(frame, sight);
    }

    const VideoIndex& index_;
    features::VisualMeter meter_;
    Samples searched_;  ///< For objects.
    segment::ShotDetector shots_;
    PictureBatches<vision::Sight> sights_;
    std::optional<PictureBatches<Objects>> objects_;
};

class DeepReader {
public:
    DeepReader(const media::Video& video, const SecondRows& rows, Backbone backbone, TaskPool& pool)
        : values_(rows.size(), pretrained::width_of(backbone)),
          batches_(pool, pictures_per_batch,
                   std::bind_front(
                       embed, std::make_shared<const pretrained::Embedder>(backbone, video.run())),
                   [this, rows](std::int64_t frame, const Embedding& embedding, bool) {
                       values_.add(rows.of(frame), embedding);
                   }) {}

    void see(std::int64_t frame, const Image& picture) { batches_.add(frame, picture); }
    void flush() { batches_.flush(); }

    void append_to(Columns& columns) {
        batches_.finish();
        std::move(values_).append_to(columns);
    }

private:
    using Embedding = std::vector<float>;

    static std::vector<Embedding> embed(const std::shared_ptr<const pretrained::Embedder>& embedder,
                                        const Image& /*before*/, std::span<const Image> pictures) {
        const Matrix matrix = embedder->embed(pictures);
        std::vector<Embedding> embeddings(matrix.rows);
        for (std::size_t row = 0; row < matrix.rows; ++row) {
            embeddings[row].assign(matrix.row(row).begin(), matrix.row(row).end());
        }
        return embeddings;
    }

    features::SecondMeans values_;
    PictureBatches<Embedding> batches_;
};

/// One pass. Its workers only decode and scale: a pool does the measuring, so that all cores share
/// in it also where one worker has to decode everything.
class PicturePass {
public:
    PicturePass(media::Video& video, SecondSets sets, const FusionOptions& options)
        : video_(video),
          pool_(video.threads()),
          rows_(video.index(), video.selection()),
          firsts_(rows_.samples(1)),
          sampled_(sets.visual ? rows_.samples(visual_rate) : firsts_),
          glances_(sets.cues || sets.visual),
          // Progress is that of decoding, which must not run far ahead of the detector.
          waiting_cost_(sets.visual && options.object_rate > 0 ? 8 : 1) {
        if (sets.visual) visual_.emplace(video, rows_, options.object_rate, pool_);
        if (sets.deep) deep_.emplace(video, rows_, options.backbone, pool_);
    }

    /// False if the first frame of every second is damaged.
    [[nodiscard]] bool run(const Onlooker::See& see_cues) {
        const Samples frames = glances_ ? media::every_frame(video_.selection()) : sampled_;
        video_.scan<Seen>(
            {"measuring", media::split_into_runs(video_.index(), frames)},
            [&](const media::FrameSource& next_frame, const auto& emit) {
                while (const auto frame = next_frame()) {
                    if (frame->damaged) continue;
                    Seen seen = examine(*frame);
                    const std::size_t bytes = sizeof(Seen) + seen.picture.pixels.size();
                    emit(std::move(seen), bytes * waiting_cost_);
                }
            },
            [&](const Seen& seen) {
                if (see_cues) see_cues(seen.frame, seen.glance);
                take(seen);
            });
        return saw_a_first_;
    }

    [[nodiscard]] Columns finish() && {
        if (deep_) deep_->flush();
        if (visual_) visual_->flush();
        Columns columns;
        if (visual_) visual_->append_to(columns);
        if (deep_) deep_->append_to(columns);
        return columns;
    }

private:
    struct Seen {
        std::int64_t frame = 0;
        media::Glance glance;
        Image picture;  ///< Empty unless the frame is a sample.
    };

    [[nodiscard]] Seen examine(const media::Frame& frame) const {
        Seen seen{frame.number};
        if (glances_) seen.glance = media::glance_at(frame);
        if (std::ranges::binary_search(sampled_, frame.number)) {
            seen.picture = picture_to_measure(frame);
        }
        return seen;
    }

    void take(const Seen& seen) {
        if (video_.run().stop.stop_requested()) throw Cancelled();
        if (visual_) visual_->glance(seen.frame, seen.glance.thumbnail);
        if (seen.picture.pixels.empty()) return;
        if (visual_) visual_->see(seen.frame, seen.picture);
        if (!std::ranges::binary_search(firsts_, seen.frame)) return;
        saw_a_first_ = true;
        if (deep_) deep_->see(seen.frame, seen.picture);
    }

    media::Video& video_;
    TaskPool pool_;  ///< Its tasks own all that they use.
    SecondRows rows_;
    Samples firsts_;
    Samples sampled_;
    bool glances_;
    std::size_t waiting_cost_;  ///< What a byte counts for while it waits to be measured.
    bool saw_a_first_ = false;
    std::optional<VisualReader> visual_;
    std::optional<DeepReader> deep_;
};

}  // namespace

Columns measure_pictures(media::Video& video, SecondSets sets, const FusionOptions& options,
                         const Onlooker::See& see_cues) {
    if (PicturePass pass(video, sets, options); pass.run(see_cues)) return std::move(pass).finish();
    // Damaged pictures tell more than none.
    video.tolerate_damage();
    PicturePass pass(video, sets, options);
    (void)pass.run({});
    return std::move(pass).finish();
}

}  // namespace keyreel::methods
