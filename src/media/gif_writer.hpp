#pragma once

#include <filesystem>
#include <memory>

#include "keyreel/image.hpp"

namespace keyreel::media {

/// Writes pictures as a GIF that loops, with palettes made for them. Every member throws
/// OutputError.
class GifWriter {
public:
    GifWriter(const std::filesystem::path& file, int width, int height);
    ~GifWriter();

    /// `picture` has the size that the constructor was given. GIF counts in hundredths of a second
    /// and browsers need two of them, so a picture that would get less is left out; the total
    /// stays right.
    void add(const Image& picture, double seconds);

    /// Completes the file, once there is a picture.
    void finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace keyreel::media
