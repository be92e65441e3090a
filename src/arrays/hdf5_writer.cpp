#include <fmt/format.h>
#include <atomic>
#include <new>

#include "arrays/formats.hpp"
#include "arrays/hdf5.hpp"

namespace keyreel::arrays {
namespace {

/// A file in memory can only run out of that.
void check(std::int64_t result) {
    if (result < 0) throw std::bad_alloc();
}

void add_array(hid_t file, const char* name, hid_t type, const std::vector<hsize_t>& shape,
               const void* values) {
    const Handle space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
    const Handle options(H5Pcreate(H5P_DATASET_CREATE));
    check(H5Pset_obj_track_times(options, false));  // The same table gives the same bytes.
    const Handle array(H5Dcreate2(file, name, type, space, H5P_DEFAULT, options, H5P_DEFAULT));
    check(H5Dwrite(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
}

}  // namespace

// The file is made in memory because HDF5 can't close one that has met a full disk.
std::string hdf5_image(const Matrix& features, std::span<const double> times,
                       std::span<const char* const> names) {
    silence_hdf5();
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    check(H5Pset_fapl_core(access, std::size_t{1} << 20, false));
    static std::atomic<unsigned> count;  // Open files need different names.
    const std::string name = fmt::format("/dev/null/{}", count++);
    const Handle file(H5Fcreate(name.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
    const Handle text(H5Tcopy(H5T_C_S1));
    check(H5Tset_size(text, H5T_VARIABLE));
    check(H5Tset_cset(text, H5T_CSET_UTF8));

    add_array(file, "features", H5T_NATIVE_FLOAT, {features.rows, features.columns},
              features.values.data());
    add_array(file, "time", H5T_NATIVE_DOUBLE, {times.size()}, times.data());
    add_array(file, "names", text, {names.size()}, static_cast<const void*>(names.data()));

    check(H5Fflush(file, H5F_SCOPE_LOCAL));
    const ssize_t size = H5Fget_file_image(file, nullptr, 0);
    check(size);
    std::string image(size, '\0');
    check(H5Fget_file_image(file, image.data(), image.size()));
    return image;
}

}  // namespace keyreel::arrays
