// The libFuzzer target of the HEVC reader; see scripts/fuzz.

#include <cstdlib>

#include "hevc/reader.hpp"
#include "hevc/soundness.hpp"

namespace {

using keyreel::hevc::Picture;
using keyreel::hevc::Reader;

Reader::Deliver check(const Picture& picture) {
    if (!is_sound(picture)) std::abort();
    return {};
}

}  // namespace

/// The first byte is the size of the extradata, which comes next. The rest is one access unit,
/// which may hold any number of pictures.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size == 0 || data[0] >= size) return -1;
    const std::span bytes(data + 1, size - 1);
    try {
        Reader reader(bytes.first(data[0]), {.blocks = size % 2 == 0}, check);
        reader.push(bytes.subspan(data[0]), 0);
        reader.finish();
    } catch (const keyreel::hevc::Unsupported&) {
        return 0;
    }
    return 0;
}
