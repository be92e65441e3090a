#include "core/threads.hpp"

#include <sched.h>

#include <fmt/format.h>

#include "keyreel/error.hpp"

namespace keyreel {

int thread_count(int requested) {
    if (requested < 0) {
        throw OptionError(fmt::format("{} threads: give 1 or more, or 0 for all cores", requested));
    }
    if (requested > 0) return requested;
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

}  // namespace keyreel
