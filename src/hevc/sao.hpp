#pragma once

#include "hevc/contexts.hpp"
#include "hevc/slice_header.hpp"

namespace keyreel::hevc {

/// Passes over a CTU's sample adaptive offsets (clause 7.3.8.3), which it may take from one of
/// `neighbours` CTUs.
void skip_sao(Entropy& entropy, const Sps& sps, const SliceHeader& slice, int neighbours);

}  // namespace keyreel::hevc
