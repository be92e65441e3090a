#pragma once

#include "keyreel/image.hpp"

/// A day in six drawn landscapes, joined by cuts and one dissolve.
namespace keyreel::output::demo_film {

inline constexpr int width = 640;
inline constexpr int height = 360;
inline constexpr int frames_per_second = 24;
inline constexpr int scene_frames = 48;
inline constexpr int frames = 6 * scene_frames;

[[nodiscard]] Image draw(int frame);

}  // namespace keyreel::output::demo_film
