#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "job/result_folder.hpp"
#include "keyreel/analysis.hpp"
#include "keyreel/output.hpp"
#include "output/storyboard.hpp"

namespace keyreel::job {

/// A section that has stills, and the names of its pictures.
struct Gallery {
    const char* section;     ///< Its key in the summary, and the folder of its stills.
    const char* pages_key;   ///< Lists the storyboard's pages.
    const char* pages_stem;  ///< Of their files.
    const char* noun;
};

inline constexpr Gallery keyframe_gallery{"keyframes", "storyboard", "storyboard", "key frame"};
inline constexpr Gallery event_gallery{"events", "event_storyboard", "events", "event"};
inline constexpr std::array galleries{keyframe_gallery, event_gallery};

/// The key frames of the gallery's section, or those of its events. None if it is absent.
[[nodiscard]] std::vector<Keyframe*> keyframes_in(Summary& summary, const Gallery& gallery);

/// Turns the stills of one section, as they arrive, into image files and a storyboard.
class Pictures {
public:
    /// `work` is the result folder's work folder.
    Pictures(const Gallery& gallery, const Recording& recording, ImageFormat format,
             const std::filesystem::path& work);

    /// Encodes and writes a still at once. Safe on several threads, in any order.
    void add(std::int64_t frame, Image still);

    /// Numbers the stills, fills in each key frame's `image` and stages all files in `folder`.
    /// Returns the names of the storyboard's pages.
    [[nodiscard]] std::vector<std::string> stage(Summary& summary, ResultFolder& folder,
                                                 const RunOptions& run);

private:
    [[nodiscard]] std::filesystem::path file_of(std::int64_t frame) const;

    Gallery gallery_;
    ImageFormat format_;
    std::filesystem::path work_;
    output::Storyboard storyboard_;
    std::mutex mutex_;
    std::map<std::int64_t, std::string> digests_;  ///< By frame.
};

}  // namespace keyreel::job
