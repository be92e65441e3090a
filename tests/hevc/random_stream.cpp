#include "hevc/random_stream.hpp"

#include <algorithm>
#include <utility>

#include "hevc/ctu_order.hpp"
#include "hevc/random_headers.hpp"
#include "hevc/random_tree.hpp"

namespace keyreel::hevc {
namespace {

/// Cuts one picture into slices and segments at random.
class PictureWriter {
public:
    PictureWriter(RandomHeaders& headers, Dice& dice, int number, WrittenPicture& written)
        : headers_(headers),
          dice_(dice),
          number_(number),
          written_(written),
          order_(headers.sps, headers.pps),
          tree_(headers.sps, dice, written) {}

    Buffer write() {
        Buffer access_unit;
        for (Cut cut = Cut::slice; step_ < std::ssize(order_.places);) {
            BitWriter header = start_segment(cut);
            Stream substreams;
            do {
                write_ctu();
                cut = choose_cut();
                tree_.cabac.terminate(cut != Cut::none);
                if (cut == Cut::none && !starts_substream(step_)) continue;
                if (cut == Cut::none) tree_.cabac.terminate(true);
                written_.slice_data_bits += tree_.cabac.bits().size();
                substreams.push_back(std::exchange(tree_.cabac, {}).bits().escaped());
            } while (cut == Cut::none);
            append(access_unit, finish_header(header, substreams));
            append(access_unit, joined(substreams));
        }
        return access_unit;
    }

private:
    enum class Cut : std::uint8_t { none, segment, slice };

    [[nodiscard]] bool starts_substream(int step) const {
        const CtuPlace& place = order_.places[step];
        return headers_.pps.wavefronts ? place.column == 0 : place.starts_tile();
    }

    /// Before the next CTU. What starts inside a tile or a wavefront's row must end there, and
    /// what spans tiles must end with one.
    Cut choose_cut() {
        if (step_ == std::ssize(order_.places)) return Cut::slice;
        const Cut wish =
            dice_.one_in(4) ? (dice_.one_in(3) ? Cut::slice : Cut::segment) : Cut::none;
        if (starts_substream(step_)) {
            if (!starts_substream(slice_start_)) return Cut::slice;
            return starts_substream(segment_start_) ? wish : std::max(wish, Cut::segment);
        }
        if (segment_start_ < tile_start_) return Cut::none;
        return slice_start_ < tile_start_ ? std::min(wish, Cut::segment) : wish;
    }

    BitWriter start_segment(Cut cut) {
        BitWriter bits;
        bits.flag(step_ == 0);
        if (number_ == 0) bits.flag(false);
        bits.number(0);
        if (step_ > 0) {
            bits.flag(cut == Cut::segment);
            bits.index(static_cast<int>(order_.places.size()), order_.places[step_].address);
        }
        segment_start_ = step_;
        if (cut == Cut::slice) {
            slice_start_ = step_;
            slice_ = headers_.write_slice_fields(bits, number_);
        }
        return bits;
    }

    Buffer finish_header(BitWriter& bits, const Stream& substreams) {
        if (headers_.pps.tiles || headers_.pps.wavefronts) {
            bits.number(substreams.size() - 1);
            if (substreams.size() > 1) bits.number(19);
            for (std::size_t at = 1; at < substreams.size(); ++at) {
                bits.fixed(20, substreams[at - 1].size() - 1);
            }
        }
        if (headers_.pps.header_extension) {
            bits.number(2);
            bits.fixed(16, 0x1234);
        }
        return bits.unit(number_ == 0 ? static_cast<int>(NalType::idr_n_lp) : 1);
    }

    void write_ctu() {
        const CtuPlace& place = order_.places[step_];
        if (place.starts_tile()) tile_start_ = step_;
        if (step_ == slice_start_ || step_ == tile_start_) {
            tree_.start_region();
            tree_.contexts = Contexts::initial(slice_.type, slice_.swap_context_tables, slice_.qp);
        } else if (starts_substream(step_)) {
            tree_.contexts = saved_;
        }
        tree_.write(slice_, place.address);
        if (place.column == 1) saved_ = tree_.contexts;
        ++step_;
    }

    RandomHeaders& headers_;
    Dice& dice_;
    int number_;
    WrittenPicture& written_;
    CtuOrder order_;
    RandomTree tree_;
    SliceHeader slice_;
    Contexts saved_{};
    int step_ = 0;
    int tile_start_ = 0;
    int slice_start_ = 0;
    int segment_start_ = 0;
};

}  // namespace

RandomStream write_random_stream(unsigned seed) {
    Dice dice(seed);
    RandomHeaders headers(dice, seed % 3 == 0, seed % 3 == 1);
    RandomStream result;
    for (int number = 0; const PlannedPicture& planned : headers.plan) {
        WrittenPicture written{planned.order_count, planned.shown};
        Buffer& access_unit = result.stream.emplace_back();
        if (number == 0) access_unit = headers.parameter_sets();
        append(access_unit, PictureWriter(headers, dice, number++, written).write());
        result.pictures.push_back(std::move(written));
    }
    return result;
}

}  // namespace keyreel::hevc
