#include "job/pictures.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <string_view>

#include "keyreel/error.hpp"
#include "output/image_file.hpp"
#include "output/text.hpp"

namespace keyreel::job {
namespace {

std::string title_of(const Recording& recording) {
    using output::file_name;
    const auto& parts = recording.parts;
    return file_name(parts.front()) + (parts.size() > 1 ? " to " + file_name(parts.back()) : "");
}

}  // namespace

std::vector<Keyframe*> keyframes_in(Summary& summary, const Gallery& gallery) {
    std::vector<Keyframe*> keyframes;
    const bool of_events = std::string_view(gallery.section) == event_gallery.section;
    if (of_events && summary.events) {
        for (Event& event : *summary.events) keyframes.push_back(&event.keyframe);
    } else if (!of_events && summary.keyframes) {
        for (Keyframe& keyframe : *summary.keyframes) keyframes.push_back(&keyframe);
    }
    return keyframes;
}

Pictures::Pictures(const Gallery& gallery, const Recording& recording, ImageFormat format,
                   const std::filesystem::path& work)
    : gallery_(gallery),
      format_(format),
      work_(work / gallery.section),
      storyboard_(title_of(recording), work_, gallery.noun) {
    create_folder(work_);
}

void Pictures::add(std::int64_t frame, Image still) {
    const std::string bytes = output::encode_image(still, format_);
    create_file(file_of(frame), bytes);
    storyboard_.add(frame, std::move(still));
    std::string content = digest(bytes);
    const std::scoped_lock lock(mutex_);
    digests_[frame] = std::move(content);
}

std::vector<std::string> Pictures::stage(Summary& summary, ResultFolder& folder,
                                         const RunOptions& run) {
    const std::vector<Keyframe*> shown = keyframes_in(summary, gallery_);
    // Names have equal length, so that they sort in time order.
    const std::size_t digits = std::max<std::size_t>(4, std::to_string(shown.size()).size());
    std::vector<Keyframe> keyframes;
    for (Keyframe* keyframe : shown) {
        keyframe->image = fmt::format("{}/{:0{}}.{}", gallery_.section, keyframes.size() + 1,
                                      digits, to_string(format_));
        folder.stage_file(keyframe->image, file_of(keyframe->frame), digests_.at(keyframe->frame));
        keyframes.push_back(*keyframe);
    }

    std::vector<std::string> names;
    const std::size_t pages = output::Storyboard::page_count(keyframes.size());
    for (std::size_t page = 0; page < pages; ++page) {
        if (run.stop.stop_requested()) throw Cancelled();
        if (run.progress && pages > 1) run.progress("storyboard", 1.0 * page / pages);
        names.push_back(gallery_.pages_stem +
                        (page == 0 ? ".jpg" : fmt::format("-{}.jpg", page + 1)));
        const Image sheet = storyboard_.draw(summary.source, keyframes, page);
        folder.stage(names.back(), output::encode_image(sheet, ImageFormat::jpg));
    }
    return names;
}

std::filesystem::path Pictures::file_of(std::int64_t frame) const {
    return work_ / fmt::format("still-{}", frame);
}

}  // namespace keyreel::job
