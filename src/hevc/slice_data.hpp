#pragma once

#include "hevc/coded_picture.hpp"
#include "hevc/picture.hpp"
#include "hevc/prediction_unit.hpp"

namespace keyreel::hevc {

/// Reads all of a picture that needs no other picture: everything in `picture` but its motion and
/// blocks, and in `found` what those are derived from. A segment that doesn't end exactly on its
/// last bit is left out, with the rest of its slice. Both results' memory is reused.
void read_slice_data(const CodedPicture& coded, Picture& picture, PredictionUnits& found);

}  // namespace keyreel::hevc
