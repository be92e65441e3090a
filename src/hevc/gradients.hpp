#pragma once

#include "hevc/residual.hpp"
#include "hevc/scaling_lists.hpp"

namespace keyreel::hevc {

/// The mean absolute difference between neighbouring samples of a block's prediction error, times
/// the block's area. The unit is the quantiser's step.
struct Gradients {
    float along_rows = 0;
    float along_columns = 0;
};

/// Estimated, for coefficients of a transform. Intra 4x4 blocks have a sine transform.
[[nodiscard]] Gradients gradients_of_spectrum(const Residual& residual, int log2_size, bool intra,
                                              const ScalingMatrix& scaling);

/// Exact, for a block without a transform. `scaling` is null for a lossless one.
[[nodiscard]] Gradients gradients_of_samples(const Residual& residual, int log2_size,
                                             const ScalingMatrix* scaling);

}  // namespace keyreel::hevc
