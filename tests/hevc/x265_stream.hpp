#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hevc/streams.hpp"

namespace keyreel::hevc {

struct Footage {
    int width = 0;
    int height = 0;
    int frames = 0;
    /// From 0 to 255. Chroma is made from it too.
    std::function<int(int x, int y, int frame)> luma;
};

/// A seeded value from 0 to 255.
int noise(int x, int y, int seed);

/// Patches that move their own ways over a pan, with a fade and new content.
Footage busy_footage(int width = 200, int height = 136, int frames = 9);

/// What x265 says of a picture that it coded.
struct Coded {
    /// It doesn't tell inter from skip for a part that uses the second list; that is `inter`.
    std::vector<Block> blocks;
    double qp = 0;
    int frame = 0;
    std::vector<int> luma;  ///< Reconstructed, if it has 8 bits.
};

struct Encoded {
    Stream stream;
    std::vector<Coded> pictures;  ///< In decoding order.
};

/// `options` are x265's, as "name=value name", on top of its preset "medium".
Encoded encode(const Footage& footage, const std::string& options, int depth = 8,
               bool full_chroma = false);

}  // namespace keyreel::hevc
