#include <opencv2/core/utility.hpp>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "vision/colours.hpp"
#include "vision/faces.hpp"
#include "vision/flow.hpp"
#include "vision/vision.hpp"

namespace keyreel::vision {
namespace {

cv::Mat1b grey_of(const Image& picture) {
    cv::Mat1b grey;
    if (picture.pixels.empty()) return grey;
    cv::cvtColor(cv::Mat(picture.pixels).reshape(Image::channels, picture.height), grey,
                 cv::COLOR_RGB2GRAY);
    return grey;
}

std::vector<Sight> examine(const Image& before, std::span<const Image> pictures) {
    std::vector<Sight> sights;
    cv::Mat1b earlier = grey_of(before);
    for (const Image& picture : pictures) {
        cv::Mat1b grey = grey_of(picture);
        Sight& sight = sights.emplace_back();
        sight.colours = colours_of(picture.pixels, {grey.data, grey.total()});
        const std::vector<cv::Rect> faces = find_faces(grey);
        sight.faces = static_cast<int>(faces.size());
        for (const cv::Rect& face : faces) {
            sight.face_area +=
                static_cast<float>(face.area()) / static_cast<float>(grey.total() * faces.size());
        }
        if (earlier.size() == grey.size()) sight.motion = motion_between(earlier, grey);
        earlier = std::move(grey);
    }
    return sights;
}

}  // namespace
}  // namespace keyreel::vision

extern "C" [[gnu::visibility("default")]] const keyreel::vision::VisionModule* keyreel_module() {
    cv::setNumThreads(0);
    static constexpr keyreel::vision::VisionModule module{keyreel::vision::examine};
    return &module;
}
