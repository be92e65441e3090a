# Builds with the compiler and libraries of the checkout's environment, activated or not.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../.env" environment)

set(CMAKE_CXX_COMPILER "${environment}/bin/g++")
set(CMAKE_MAKE_PROGRAM "${environment}/bin/ninja" CACHE FILEPATH "")
set(PKG_CONFIG_EXECUTABLE "${environment}/bin/pkg-config" CACHE FILEPATH "")
set(CMAKE_PREFIX_PATH "${environment}")
set(CMAKE_BUILD_RPATH "${environment}/lib")

# This GCC looks there unasked. clang-tidy and editors learn of it from the compile commands.
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES "${environment}/include")
