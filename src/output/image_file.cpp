#include "output/image_file.hpp"

#include <png.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#include <fmt/format.h>
#include <array>
#include <memory>
#include <new>

#include "keyreel/analysis.hpp"
#include "keyreel/error.hpp"

namespace keyreel {

std::string_view to_string(ImageFormat format) {
    constexpr std::array names{"jpg", "png", "webp"};
    return names.at(static_cast<std::size_t>(format));
}

namespace output {
namespace {

constexpr int lossy_quality = 90;

/// A libjpeg-turbo encoder or decoder.
class Jpeg {
public:
    explicit Jpeg(TJINIT direction) : handle_(tj3Init(direction), tj3Destroy) {
        if (!handle_) throw std::bad_alloc();
    }

    [[nodiscard]] tjhandle get() const { return handle_.get(); }

    void check(int status) const {
        if (status != 0) throw OutputError(fmt::format("JPEG: {}", tj3GetErrorStr(get())));
    }

private:
    std::unique_ptr<void, void (*)(tjhandle)> handle_;
};

std::string encode_jpeg(const Image& image) {
    const Jpeg jpeg(TJINIT_COMPRESS);
    jpeg.check(tj3Set(jpeg.get(), TJPARAM_QUALITY, lossy_quality));
    jpeg.check(tj3Set(jpeg.get(), TJPARAM_SUBSAMP, TJSAMP_420));
    unsigned char* bytes = nullptr;
    std::size_t size = 0;
    const int status = tj3Compress8(jpeg.get(), image.pixels.data(), image.width, 0, image.height,
                                    TJPF_RGB, &bytes, &size);
    const std::unique_ptr<void, void (*)(void*)> owner(bytes, tj3Free);
    jpeg.check(status);
    return {reinterpret_cast<const char*>(bytes), size};
}

std::string encode_png(const Image& image) {
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(image.width),
                  .height = static_cast<png_uint_32>(image.height),
                  .format = PNG_FORMAT_RGB,
                  .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) ==
        0) {
        throw OutputError(fmt::format("PNG: {}", png.message));
    }
    bytes.resize(size);
    return bytes;
}

std::string encode_webp(const Image& image) {
    if (image.width > WEBP_MAX_DIMENSION || image.height > WEBP_MAX_DIMENSION) {
        throw OutputError(
            fmt::format("WebP holds at most {} pixels a side; use jpg or png", WEBP_MAX_DIMENSION));
    }
    WebPConfig config;
    WebPPicture picture;
    if (WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, lossy_quality) == 0 ||
        WebPPictureInit(&picture) == 0) {
        throw OutputError("WebP: the library is of another version");
    }
    config.method = 1;  // From 0, fastest, to 6, smallest.
    std::string bytes;
    picture.width = image.width;
    picture.height = image.height;
    picture.custom_ptr = &bytes;
    picture.writer = [](const std::uint8_t* data, std::size_t size, const WebPPicture* from) {
        static_cast<std::string*>(from->custom_ptr)->append(data, data + size);
        return 1;
    };
    const std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> owner(&picture, WebPPictureFree);
    if (WebPPictureImportRGB(&picture, image.pixels.data(), static_cast<int>(image.stride())) ==
            0 ||
        WebPEncode(&config, &picture) == 0) {
        throw OutputError(fmt::format("WebP: encoder error {}", int{picture.error_code}));
    }
    return bytes;
}

}  // namespace

std::string encode_image(const Image& image, ImageFormat format) {
    if (format == ImageFormat::png) return encode_png(image);
    if (format == ImageFormat::webp) return encode_webp(image);
    return encode_jpeg(image);
}

Image decode_jpeg(std::string_view bytes) {
    const Jpeg jpeg(TJINIT_DECOMPRESS);
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    jpeg.check(tj3DecompressHeader(jpeg.get(), data, bytes.size()));
    const int width = tj3Get(jpeg.get(), TJPARAM_JPEGWIDTH);
    const int height = tj3Get(jpeg.get(), TJPARAM_JPEGHEIGHT);
    if (std::max(width, height) > max_picture_side) {
        throw OutputError(fmt::format("JPEG: over {} pixels a side", max_picture_side));
    }
    Image image(width, height);
    jpeg.check(tj3Decompress8(jpeg.get(), data, bytes.size(), image.pixels.data(), 0, TJPF_RGB));
    return image;
}

}  // namespace output
}  // namespace keyreel
