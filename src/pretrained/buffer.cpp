#include "pretrained/buffer.hpp"

#include <sys/mman.h>

#include <new>

namespace keyreel::pretrained {

void* allocate_aligned(std::size_t bytes) {
    constexpr std::size_t cache_line = 64;
    constexpr std::size_t huge_page = 2 << 20;
    const bool huge = bytes >= huge_page;
    void* memory = nullptr;
    if (posix_memalign(&memory, huge ? huge_page : cache_line, bytes) != 0) throw std::bad_alloc();
    if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

}  // namespace keyreel::pretrained
