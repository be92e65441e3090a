#include "hevc/sequence.hpp"

#include <utility>

namespace keyreel::hevc {

void Sequence::set_extradata(Bytes extradata) {
    const NalUnits found = split_extradata(extradata);
    length_size_ = found.length_size;
    for (const Bytes unit : found.units) try_unit(unit, true);
}

std::vector<CodedPicture> Sequence::read(Bytes access_unit, std::int64_t tag) {
    picture_open_ = false;
    const NalUnits found = split_access_unit(access_unit, length_size_);
    bool damaged = found.broken;
    for (const Bytes unit : found.units) {
        if (!try_unit(unit, false)) damaged = true;
    }
    if (damaged && pictures_.empty()) pictures_.emplace_back();
    for (CodedPicture& picture : pictures_) picture.tag = tag;
    return std::exchange(pictures_, {});
}

bool Sequence::try_unit(Bytes unit, bool sets_only) {
    try {
        const NalHeader nal(unit);
        if (nal.layer > 0) return true;
        if (nal.type == NalType::sps) sets_.read_sps(payload_of(unit));
        if (nal.type == NalType::pps) sets_.read_pps(payload_of(unit));
        if (sets_only) return true;
        if (nal.is_slice()) read_segment(nal, unit);
        if (nal.is(NalType::end_of_sequence, NalType::end_of_bitstream)) at_start_ = true;
        return true;
    } catch (const Damaged&) {
        return false;
    }
}

void Sequence::read_segment(const NalHeader& nal, Bytes unit) {
    std::vector<std::uint8_t> payload = payload_of(unit);
    const bool follows_sound_segment = std::exchange(slice_open_, false);
    if (BitReader(payload).flag()) picture_open_ = false;  // first_slice_segment_in_pic_flag
    SegmentHeader header(payload, nal, sets_);
    if (header.slice) {
        if (!picture_open_) start_picture(nal, header, *header.slice);
        require(header.sps == pictures_.back().sps, "slices differ in their sequence");
        Slice slice{.pps = header.pps, .header = std::move(*header.slice)};
        references_.resolve(slice);
        pictures_.back().slices.push_back(std::move(slice));
    } else {
        require(picture_open_ && follows_sound_segment && header.sps == pictures_.back().sps,
                "the start of a slice is lost");
    }
    pictures_.back().slices.back().segments.push_back(
        {header.address, std::move(payload), header.size});
    slice_open_ = true;
}

void Sequence::start_picture(const NalHeader& nal, const SegmentHeader& header,
                             const SliceHeader& slice) {
    const Sps& sps = *header.sps;
    const bool restarts = at_start_ || (nal.is_random_access() && nal.type != NalType::cra);
    if (nal.is_random_access()) hide_rasl_ = restarts;
    if (restarts) references_.forget_all();

    const int low_bits = slice.order_count_low_bits;
    CodedPicture picture{.order_count = restarts ? low_bits : order_count_of(low_bits, sps),
                         .shown = slice.output && !(nal.is_rasl() && hide_rasl_),
                         .sps = header.sps};
    const bool unused = nal.is_unused_in_its_layer();
    const bool disposable = unused && nal.temporal_layer == sps.highest_temporal_layer;
    if (sps.temporal_candidates && !disposable) {
        picture.field = std::make_shared<MotionField>(sps.width, sps.height);
    }
    references_.start_picture(picture, slice);

    if (at_start_ || (nal.temporal_layer == 0 && !nal.is_leading() && !unused)) {
        anchor_ = picture.order_count;
    }
    at_start_ = false;
    picture_open_ = true;
    pictures_.push_back(std::move(picture));
}

/// Of the counts with these low bits, the nearest to the anchor (clause 8.3.1).
int Sequence::order_count_of(int low_bits, const Sps& sps) const {
    const std::int64_t cycle = 1 << sps.order_count_bits;
    const std::int64_t ahead = (std::int64_t{low_bits} - anchor_) & (cycle - 1);
    const std::int64_t count = anchor_ + (ahead > cycle / 2 ? ahead - cycle : ahead);
    require(std::in_range<int>(count), "the order count overflows");
    return static_cast<int>(count);
}

}  // namespace keyreel::hevc
