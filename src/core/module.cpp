#include "core/module.hpp"

#include <dlfcn.h>

#include "keyreel/error.hpp"

namespace keyreel {

const void* open_module(const std::string& name) {
    const std::string file = "libkeyreel_" + name + ".so";
    void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* entry = library != nullptr ? dlsym(library, "keyreel_module") : nullptr;
    if (entry == nullptr) {
        throw Error("this needs keyreel's " + name + " module, which did not load: " + dlerror());
    }
    return reinterpret_cast<const void* (*)()>(entry)();
}

}  // namespace keyreel
