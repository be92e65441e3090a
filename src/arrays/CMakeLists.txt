# HDF5 comes without a pkg-config file, and CMake's search for it needs a C compiler.
find_path(hdf5_headers hdf5.h REQUIRED)
find_library(hdf5_library hdf5 REQUIRED)
find_library(matio_library matio REQUIRED)
find_package(ZLIB REQUIRED)

keyreel_add_module(arrays hdf5_reader.cpp hdf5_writer.cpp library.cpp mat_reader.cpp mat_screen.cpp)
target_include_directories(keyreel_arrays SYSTEM PRIVATE ${hdf5_headers})
target_link_libraries(keyreel_arrays PRIVATE ${hdf5_library} ${matio_library} ZLIB::ZLIB)
