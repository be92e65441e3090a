#pragma once

#include <filesystem>
#include <memory>

#include "keyreel/image.hpp"
#include "keyreel/time.hpp"

namespace keyreel::media {

/// Writes pictures as a silent H.264 MP4 that browsers play. Every member throws OutputError.
class VideoWriter {
public:
    /// `width` and `height` are even. Each frame lasts one tick of `frame_length`.
    VideoWriter(const std::filesystem::path& file, int width, int height, TimeBase frame_length);
    ~VideoWriter();

    /// `picture` has the size that the constructor was given.
    void add(const Image& picture);

    /// Completes the file, which is not playable before.
    void finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace keyreel::media
