#include "job/pictures.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <span>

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

Pictures::Pictures(const Recording& recording, ImageFormat format,
                   const std::filesystem::path& work)
    : format_(format), work_(work), storyboard_(title_of(recording), work) {}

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
    const auto keyframes =
        summary.keyframes ? std::span(*summary.keyframes) : std::span<Keyframe>();
    // Names have equal length, so that they sort in time order.
    const std::size_t digits = std::max<std::size_t>(4, std::to_string(keyframes.size()).size());
    for (std::size_t number = 0; Keyframe& keyframe : keyframes) {
        keyframe.image = fmt::format("keyframes/{:0{}}.{}", ++number, digits, to_string(format_));
        folder.stage_file(keyframe.image, file_of(keyframe.frame), digests_.at(keyframe.frame));
    }

    std::vector<std::string> names;
    const std::size_t pages = output::Storyboard::page_count(keyframes.size());
    for (std::size_t page = 0; page < pages; ++page) {
        if (run.stop.stop_requested()) throw Cancelled();
        if (run.progress && pages > 1) run.progress("storyboard", 1.0 * page / pages);
        names.push_back(page == 0 ? "storyboard.jpg" : fmt::format("storyboard-{}.jpg", page + 1));
        const Image sheet = storyboard_.draw(summary.source, keyframes, page);
        folder.stage(names.back(), output::encode_image(sheet, ImageFormat::jpg));
    }
    return names;
}

std::filesystem::path Pictures::file_of(std::int64_t frame) const {
    return work_ / fmt::format("still-{}", frame);
}

}  // namespace keyreel::job
