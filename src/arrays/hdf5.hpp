#pragma once

#include <hdf5.h>

#include <utility>

namespace keyreel::arrays {

/// Owns an HDF5 identifier of any kind; negative if the call that was to give it failed.
class Handle {
public:
    explicit Handle(hid_t id) : id_(id) {}
    Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
    ~Handle() {
        if (id_ >= 0) H5Idec_ref(id_);
    }

    operator hid_t() const { return id_; }

private:
    hid_t id_;
};

/// Stops HDF5 from printing its errors on this thread.
inline void silence_hdf5() { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); }

}  // namespace keyreel::arrays
