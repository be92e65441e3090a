#pragma once

#include <filesystem>

#include "keyreel/time.hpp"
#include "media/encoder.hpp"
#include "media/ffmpeg.hpp"
#include "media/frame.hpp"

namespace keyreel::media {

/// The pictures of a video that every browser plays: 8-bit 4:2:0 in limited range, SDR,
/// progressive and upright, with square pixels.
struct Canvas {
    /// One that takes `frame` with the least change.
    explicit Canvas(const Frame& frame);

    /// `frame` on this canvas, between black bars if it has another shape. It shares the pixels of
    /// a frame that is right as it is. May be called on any thread.
    [[nodiscard]] FramePtr paint(const Frame& frame) const;

    /// An H.264 encoder for painted frames with timestamps in `base`.
    [[nodiscard]] Encoder make_encoder(const std::filesystem::path& file, AVRational base,
                                       TimeBase frame_length, int threads) const;

    Size size;  ///< Even.
    AVColorSpace matrix = AVCOL_SPC_BT709;
    AVColorPrimaries primaries = AVCOL_PRI_BT709;
    AVColorTransferCharacteristic transfer = AVCOL_TRC_BT709;
};

}  // namespace keyreel::media
