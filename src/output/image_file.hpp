#pragma once

#include <string>
#include <string_view>

#include "keyreel/image.hpp"
#include "keyreel/output.hpp"

namespace keyreel::output {

/// The bytes of an image file. Safe on several threads at once. Throws OutputError.
[[nodiscard]] std::string encode_image(const Image& image, ImageFormat format);

/// Reads back what `encode_image` made. Throws OutputError.
[[nodiscard]] Image decode_jpeg(std::string_view bytes);

}  // namespace keyreel::output
