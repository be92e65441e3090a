#pragma once

#include <stdexcept>

#include "keyreel/error.hpp"

namespace keyreel::hevc {

/// The stream may be sound, but has a profile or a coding tool that the reader doesn't cover.
class Unsupported : public Error {
public:
    using Error::Error;
};

/// A NAL unit breaks the standard's rules. It never leaves the reader.
class Damaged : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws Damaged, naming `what`, unless `rule` holds.
inline void require(bool rule, const char* what) {
    if (!rule) [[unlikely]] {
        throw Damaged(what);
    }
}

}  // namespace keyreel::hevc
