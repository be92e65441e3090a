#include "hevc/picture_motion.hpp"

#include <algorithm>
#include <span>

#include "hevc/motion_predictor.hpp"

namespace keyreel::hevc {
namespace {

/// The motion with its references told by distance, which holds outside the slice too.
MotionField::Entry entry_of(const UnitMotion& motion, const Slice& slice) {
    MotionField::Entry entry{.vectors = motion.vectors};
    for (int list = 0; list < 2; ++list) {
        if (!motion.uses(list)) continue;
        const Reference reference = slice.lists[list][motion.entries[list]];
        entry.distances[list] = reference.distance;
        entry.long_term[list] = reference.long_term;
    }
    return entry;
}

/// A block of the field has the motion of its first sample.
void store(const PredictionUnit& unit, const MotionField::Entry& entry, MotionField& field) {
    const auto blocks = MotionField::blocks;
    for (int row = blocks(unit.y); row < blocks(unit.y + unit.height); ++row) {
        const auto start = field.entries.begin() + row * blocks(field.width);
        std::fill(start + blocks(unit.x), start + blocks(unit.x + unit.width), entry);
    }
}

void report(const PredictionUnit& unit, const MotionField::Entry& entry, Picture& picture) {
    const bool both = entry.distances[0] != 0 && entry.distances[1] != 0;
    const auto area = static_cast<std::uint16_t>(unit.width * unit.height / (both ? 2 : 1));
    for (int list = 0; list < 2; ++list) {
        if (entry.distances[list] == 0) continue;
        picture.motion.push_back({entry.vectors[list], entry.distances[list], area});
    }
}

Block block_of(const PredictionUnit& unit, const MotionField::Entry& entry) {
    return {.x = unit.x,
            .y = unit.y,
            .width = unit.width,
            .height = unit.height,
            .depth = unit.depth,
            .mode = unit.mode,
            .vectors = entry.vectors,
            .distances = {entry.distances[0], entry.distances[1]}};
}

bool lacks_sound_candidates(const Slice& slice) {
    return slice.header.temporal_candidates && slice.header.type != SliceType::i &&
           (!slice.collocated || slice.collocated->in_doubt);
}

}  // namespace

void derive_motion(const CodedPicture& coded, const PredictionUnits& found, bool with_blocks,
                   MotionMap& map, Picture& picture) {
    MotionField* const field = coded.field.get();
    picture.motion_in_doubt = std::ranges::any_of(coded.slices, lacks_sound_candidates);
    if (field) field->in_doubt = picture.damaged || picture.motion_in_doubt;
    if (picture.type != SliceType::i) {
        map.start_picture(picture.width, picture.height);
        const auto blocks = MotionField::blocks;
        if (field) field->entries.resize(blocks(picture.width) * blocks(picture.height));
    }

    for (auto region = found.regions.begin(); region != found.regions.end(); ++region) {
        const std::size_t end =
            region + 1 == found.regions.end() ? found.units.size() : region[1].first;
        const MotionPredictor predictor(*coded.sps, *region->slice, map);
        map.start_region();
        for (const PredictionUnit& unit :
             std::span(found.units).first(end).subspan(region->first)) {
            MotionField::Entry entry;
            if (unit.mode != Mode::intra) {
                const UnitMotion motion = predictor.derive(unit);
                map.add(unit, motion);
                entry = entry_of(motion, *region->slice);
                report(unit, entry, picture);
                if (field) store(unit, entry, *field);
            }
            if (with_blocks) picture.blocks.push_back(block_of(unit, entry));
        }
    }
}

}  // namespace keyreel::hevc
