#pragma once

// The whole public API.

#include <string_view>

#include "keyreel/analysis.hpp"
#include "keyreel/autoencoder.hpp"
#include "keyreel/error.hpp"
#include "keyreel/evaluation.hpp"
#include "keyreel/feature_file.hpp"
#include "keyreel/features.hpp"
#include "keyreel/image.hpp"
#include "keyreel/interrupt.hpp"
#include "keyreel/job.hpp"
#include "keyreel/keyshots.hpp"
#include "keyreel/output.hpp"
#include "keyreel/selection.hpp"
#include "keyreel/summary.hpp"
#include "keyreel/time.hpp"
#include "keyreel/training.hpp"
#include "keyreel/watch.hpp"

namespace keyreel {

/// "MAJOR.MINOR.PATCH".
[[nodiscard]] std::string_view version();

}  // namespace keyreel
