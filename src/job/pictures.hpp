#pragma once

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

/// Turns the stills of one video, as they arrive, into image files and a storyboard.
class Pictures {
public:
    /// `work` is the result folder's work folder.
    Pictures(const Recording& recording, ImageFormat format, const std::filesystem::path& work);

    /// Encodes and writes a still at once. Safe on several threads, in any order.
    void add(std::int64_t frame, Image still);

    /// Numbers the stills, fills in each key frame's `image` and stages all files in `folder`.
    /// Returns the names of the storyboard's pages.
    [[nodiscard]] std::vector<std::string> stage(Summary& summary, ResultFolder& folder,
                                                 const RunOptions& run);

private:
    [[nodiscard]] std::filesystem::path file_of(std::int64_t frame) const;

    ImageFormat format_;
    std::filesystem::path work_;
    output::Storyboard storyboard_;
    std::mutex mutex_;
    std::map<std::int64_t, std::string> digests_;  ///< By frame.
};

}  // namespace keyreel::job
