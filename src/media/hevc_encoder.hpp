#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/turn.hpp"
#include "media/frame.hpp"

struct x265_encoder;
struct x265_param;  // NOLINT(readability-identifier-naming): x265's own name.

namespace keyreel::media {

/// A frame brought to 256×128, 192×192 or 128×256, whichever is nearest its shape, in 8 bits and
/// full range. Those are whole coding tree units, and about as many.
struct Miniature {
    Frame frame;  ///< Still to be turned.
    Size size;
    Turn turn;
};

[[nodiscard]] Miniature make_miniature(const Frame& frame);

struct CodedMiniature {
    /// An access unit with start codes. The first holds the parameter sets.
    std::span<const std::uint8_t> bytes;
    /// For each coding tree unit, row by row, the mean squared error of its decoded luma.
    std::vector<float> errors;
};

/// x265 at fixed settings: one I picture, then P pictures that are each predicted from the one
/// before, at one quantiser. It keeps one core busy, and gives the same bytes on every machine.
class HevcEncoder {
public:
    /// For miniatures of this size.
    explicit HevcEncoder(Size size);

    /// The bytes are valid until the next call.
    [[nodiscard]] CodedMiniature encode(const Miniature& miniature);

private:
    struct Close {
        void operator()(x265_param* settings) const;
        void operator()(x265_encoder* encoder) const;
    };

    std::unique_ptr<x265_param, Close> settings_;
    std::unique_ptr<x265_encoder, Close> encoder_;
    std::int64_t pictures_ = 0;
};

}  // namespace keyreel::media
