#pragma once

#include <stdexcept>

namespace keyreel {

/// Base of every fault that a caller can cause or mend. `what()` is one line for the user.
/// A broken invariant inside keyreel is a std::logic_error instead.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An option has a wrong value. The message says what would be right.
class OptionError : public Error {
public:
    using Error::Error;
};

/// An input is missing, empty, not video, not supported or over a limit.
/// The message is "NAME: cause".
class InputError : public Error {
public:
    using Error::Error;
};

/// An input has sound and no video.
class AudioOnlyError : public InputError {
public:
    using InputError::InputError;
};

/// A result could not be written. The message is "PATH: cause".
class OutputError : public Error {
public:
    using Error::Error;
};

/// The caller asked to stop.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

}  // namespace keyreel
