cmake_minimum_required(VERSION 3.28)
project(keyreel VERSION 0.3.0 LANGUAGES CXX)

option(KEYREEL_TESTS "Build the tests" OFF)
option(KEYREEL_UNITY "Compile each folder as one unit" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

# Designated initialisers leave out members on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)

find_package(fmt REQUIRED)  # <format> takes ten seconds to compile in each file that uses it.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Headers are most of what compiling and linting cost, so each folder of a target is one unit.
# The name makes clang's analyser look into the files that the unit includes.
function(keyreel_unify target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${KEYREEL_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource_${name})
  endforeach()
endfunction()

# Gives `target` the current folder's sources. A file named *_module.cpp is a module's.
function(keyreel_add_sources target)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "_module\\.cpp$")
  target_sources(${target} PRIVATE ${sources})
endfunction()

add_library(keyreel STATIC)
add_library(keyreel::keyreel ALIAS keyreel)
target_include_directories(keyreel PUBLIC include PRIVATE src)
target_compile_features(keyreel PUBLIC cxx_std_20)
target_link_libraries(keyreel PUBLIC Threads::Threads PRIVATE fmt::fmt)

# A shared library that keyreel opens on first use; see src/core/module.hpp.
set(module_folder ${CMAKE_CURRENT_BINARY_DIR}/lib)
target_link_options(keyreel INTERFACE "LINKER:-rpath,${module_folder}")
function(keyreel_add_module name)
  add_library(keyreel_${name} MODULE ${ARGN})
  set_target_properties(keyreel_${name} PROPERTIES
    CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${module_folder})
  target_include_directories(keyreel_${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(keyreel_${name} PRIVATE fmt::fmt)
  target_link_options(keyreel_${name} PRIVATE LINKER:--no-undefined)
  keyreel_unify(keyreel_${name})
  add_dependencies(keyreel keyreel_${name})
endfunction()

# Each folder adds its sources, and the libraries that it alone may use.
foreach(part core media hevc segment select features learn neural hub pretrained vision methods
             arrays output folders datasets evaluate job live)
  add_subdirectory(src/${part})
endforeach()
# Highway compiles these files once for each processor, by including them again.
file(GLOB kernels CONFIGURE_DEPENDS src/*/*kernels.cpp)
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
keyreel_unify(keyreel)
add_subdirectory(cli)

if(KEYREEL_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
