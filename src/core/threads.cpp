#include "core/threads.hpp"

#include <sched.h>

#include <fmt/format.h>

#include "keyreel/error.hpp"
#include "keyreel/job.hpp"

namespace keyreel {

void check_threads(int requested) {
    if (requested < 0 || requested > max_threads) {
        throw OptionError(fmt::format("the number of threads must be from 0 to {}, not {}",
                                      max_threads, requested));
    }
}

int thread_count(int requested) {
    check_threads(requested);
    if (requested > 0) return requested;
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

}  // namespace keyreel
