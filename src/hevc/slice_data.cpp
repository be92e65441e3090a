#include "hevc/slice_data.hpp"

#include <algorithm>
#include <utility>

#include "hevc/coding_tree.hpp"

namespace keyreel::hevc {
namespace {

/// Reads the segments of one slice (clauses 7.3.8.1 and 9.3.1).
class SliceReader {
public:
    SliceReader(const Sps& sps, const CtuOrder& order, const Slice& slice, Picture& picture,
                PredictionUnits& found)
        : order_(order),
          slice_(slice),
          picture_(picture),
          found_(found),
          tree_(sps, slice, entropy_, found.units),
          initial_(Contexts::initial(slice.header.type, slice.header.swap_context_tables,
                                     slice.header.qp)),
          first_(order_.steps[slice.segments.front().address]),
          step_(first_) {}

    /// `done` is the step after the last CTU that the picture has so far; returns the new one.
    int read(int done) {
        if (first_ < done) return done;
        for (const Segment& segment : slice_.segments) {
            const int start = step_;
            const std::size_t units = found_.units.size();
            const std::size_t regions = found_.regions.size();
            try {
                read_segment(segment);
            } catch (const Damaged&) {
                for (int step = start; step < step_; ++step) {
                    picture_.ctus[order_.places[step].address] = {};
                }
                found_.units.resize(units);
                found_.regions.resize(regions);
                break;
            }
            done = step_;
            picture_.type = std::min(picture_.type, slice_.header.type);
            picture_.slice_data_bits += 8 * std::ssize(segment.data());
        }
        return done;
    }

private:
    void read_segment(const Segment& segment) {
        require(order_.steps[segment.address] == step_, "a segment is missing");
        Cabac& cabac = entropy_.cabac;
        cabac = Cabac(segment.data(), 0);
        const std::int64_t size = 8 * std::ssize(segment.data());
        std::int64_t counted = 0;
        for (bool last = false; !last;) {
            const CtuPlace& place = order_.places[step_];
            Ctu ctu = read_ctu(place);
            last = cabac.terminates();
            const std::int64_t position = last ? 8 * cabac.end() : cabac.position();
            require(last ? position == size : position <= size, "a segment has the wrong size");
            ctu.other_bits = position - counted - ctu.mvd_bits;
            counted = position;
            picture_.ctus[place.address] = ctu;

            ++step_;
            require(last || step_ < std::ssize(order_.places), "a segment outruns the picture");
            if (!last && starts_substream(order_.places[step_])) {
                require(cabac.terminates(), "a substream doesn't end");
                cabac.restart(0);
            }
        }
    }

    [[nodiscard]] bool starts_substream(const CtuPlace& place) const {
        return place.column_in_tile == 0 && (place.row_in_tile == 0 || slice_.pps->wavefronts);
    }

    Ctu read_ctu(const CtuPlace& place) {
        const int step_above = place.row_in_tile > 0 ? step_ - place.tile_width : -2;
        if (step_ == first_ || place.starts_tile()) {
            found_.regions.push_back({&slice_, found_.units.size()});
        }
        if (step_ == first_ || starts_substream(place)) {
            // A wavefront's row goes on from the CTU above and to the right, if it may use that.
            const bool inherits =
                step_ > first_ && place.tile_width > 1 && step_above + 1 >= first_;
            entropy_.contexts = inherits ? after_second_in_row_ : initial_;
            tree_.restart_quantiser();
        }
        const Ctu ctu = tree_.read(place, {.left = place.column_in_tile > 0 && step_ > first_,
                                           .above = step_above >= first_});
        if (place.column_in_tile == 1) after_second_in_row_ = entropy_.contexts;
        return ctu;
    }

    const CtuOrder& order_;
    const Slice& slice_;
    Picture& picture_;
    PredictionUnits& found_;
    Entropy entropy_;
    CodingTree tree_;
    const Contexts initial_;
    Contexts after_second_in_row_{};
    const int first_;  ///< The step of the slice's first CTU.
    int step_;
};

}  // namespace

void read_slice_data(const CodedPicture& coded, Picture& picture, PredictionUnits& found) {
    picture = {.tag = coded.tag,
               .order_count = coded.order_count,
               .shown = coded.shown,
               .damaged = true,
               .lacks_reference = std::ranges::any_of(coded.slices, &Slice::lacks_reference),
               .ctus = std::move(picture.ctus),
               .motion = std::move(picture.motion)};
    picture.ctus.clear();
    picture.motion.clear();
    found.units.clear();
    found.regions.clear();
    if (!coded.sps) return;

    picture.width = coded.sps->width;
    picture.height = coded.sps->height;
    picture.bit_depth = coded.sps->luma_depth;
    picture.ctu_size = 1 << coded.sps->log2_ctu;
    const CtuOrder order(*coded.sps, *coded.slices.front().pps);
    picture.ctus.resize(order.places.size());
    for (int done = 0; const Slice& slice : coded.slices) {
        done = SliceReader(*coded.sps, order, slice, picture, found).read(done);
    }
    picture.damaged =
        std::ranges::any_of(picture.ctus, [](const Ctu& ctu) { return ctu.area == 0; });
}

}  // namespace keyreel::hevc
