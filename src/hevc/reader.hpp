#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "hevc/errors.hpp"
#include "hevc/picture.hpp"

namespace keyreel::hevc {

struct ReaderOptions {
    /// Workers beside the calling thread. With 0, `push` does all the work itself.
    int threads = 0;
    bool blocks = false;  ///< Fill `Picture::blocks`.
};

/// Reads the syntax of an HEVC stream's base layer, several pictures at once, and reconstructs
/// none. What it gives doesn't depend on the number of threads. See docs/hevc.md.
class Reader {
public:
    /// Runs on the calling thread, inside `push` or `finish`, in decoding order.
    using Deliver = std::function<void()>;
    /// Runs on any thread, for several pictures at once. The picture is valid only during the
    /// call, so what the result needs of it must be captured by value.
    using Reduce = std::function<Deliver(const Picture&)>;

    /// With an hvcC record as `extradata`, NAL units have length prefixes. With parameter sets in
    /// Annex B form, or nothing, they have start codes.
    Reader(std::span<const std::uint8_t> extradata, const ReaderOptions& options, Reduce reduce);
    /// Drops the pictures that have not been delivered.
    ~Reader();
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;

    /// Takes parameter sets, and the form of the access units that follow, as the constructor does.
    void set_extradata(std::span<const std::uint8_t> extradata);

    /// Copies the next access unit in decoding order, and waits while too many are unfinished.
    /// Each picture in it is given with `tag`: one as a rule, two for a pair of fields, none if it
    /// has no slice. Damage is marked in the picture, not thrown. Throws Unsupported, and passes
    /// on what `Reduce` and `Deliver` throw; after that the reader can only be destroyed.
    void push(std::span<const std::uint8_t> access_unit, std::int64_t tag);

    /// Waits until every picture has been delivered.
    void finish();

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace keyreel::hevc
