#pragma once

#include <vector>

#include "hevc/bit_writer.hpp"
#include "hevc/contexts.hpp"
#include "hevc/random_stream.hpp"
#include "hevc/slice_header.hpp"

namespace keyreel::hevc {

/// Writes random CTUs for one picture.
class RandomTree {
public:
    RandomTree(const Sps& sps, Dice& dice, WrittenPicture& picture);

    /// At the start of a slice or a tile: the parts written so far are no longer neighbours.
    void start_region() { parts_.assign(parts_.size(), {}); }

    void write(const SliceHeader& slice, int address);

    CabacWriter cabac;
    Contexts contexts{};

private:
    struct Neighbour {
        int depth = 0;
        bool skipped = false;
    };

    void write_quadtree(int x, int y, int depth);
    bool write_part(int x, int y, int depth);
    void write_raw_samples(int x, int y, int size);
    int write_partition(int size);
    void write_merge_index();
    void write_vectors(int depth, bool smallest);
    void write_difference(int depth);
    Neighbour& part_at(int x, int y) { return parts_[(y + 8) / 8 * stride_ + (x + 8) / 8]; }

    const Sps& sps_;
    Dice& dice_;
    WrittenPicture& picture_;
    const SliceHeader* slice_ = nullptr;
    Ctu* ctu_ = nullptr;
    int stride_;
    std::vector<Neighbour> parts_;  ///< For each 8x8 block, with a border.
};

}  // namespace keyreel::hevc
