#pragma once

namespace keyreel {

/// `requested` or, for 0, the number of cores that this process may use.
/// Throws OptionError if it is negative.
[[nodiscard]] int thread_count(int requested);

}  // namespace keyreel
