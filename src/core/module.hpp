#pragma once

#include <string>

// A library that is slow to load sits behind a module: a shared library that is opened on first
// use. A module implements one interface and exports one function,
//
//     extern "C" [[gnu::visibility("default")]] const Interface* keyreel_module();
//
// It may use keyreel's headers, and throw its errors, but links none of its code.

namespace keyreel {

/// What `keyreel_module()` of libkeyreel_NAME.so returns. Throws Error if that can't be loaded.
[[nodiscard]] const void* open_module(const std::string& name);

/// The module that `Interface::module_name` names. It stays loaded.
template <class Interface>
[[nodiscard]] const Interface& load_module() {
    static const auto* const loaded =
        static_cast<const Interface*>(open_module(Interface::module_name));
    return *loaded;
}

}  // namespace keyreel
