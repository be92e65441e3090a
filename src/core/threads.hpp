#pragma once

namespace keyreel {

/// Throws OptionError unless `requested` is from 0 to `max_threads`.
void check_threads(int requested);

/// `requested` or, for 0, the number of cores that this process may use. Checks it too.
[[nodiscard]] int thread_count(int requested);

}  // namespace keyreel
