#pragma once

#include <cstddef>
#include <memory>

#include "keyreel/watch.hpp"

struct AVPacket;

namespace keyreel::media {

struct LiveFormat;

/// A coded picture or piece of sound from a live stream. Copies share its data.
struct LivePacket {
    std::shared_ptr<const AVPacket> data;
    std::shared_ptr<const LiveFormat> format;  ///< What holds from here on.
    std::size_t bytes = 0;

    double seconds = 0;     ///< When it shows, from the connection's first picture.
    WallTime origin;        ///< When second 0 was, by what is known so far.
    double listened = 0;    ///< Seconds that the connection had by then spent waiting for data.
    double hole = 0;        ///< Seconds without video just before it.
    int reorder_depth = 0;  ///< Most pictures so far that waited for an earlier one.

    bool is_sound = false;
    bool is_frame = false;  ///< Neither sound, a header, nor a picture's second field.
    bool is_second_field = false;
    bool key = false;         ///< Decoding can start here.
    bool disposable = false;  ///< No other picture is predicted from it.
    bool broken = false;

    /// About what holding it takes.
    [[nodiscard]] std::size_t memory() const { return bytes + 512; }
};

}  // namespace keyreel::media
