# This folder is also a project of its own that needs nothing but libtorch; see docs/models.md.
cmake_minimum_required(VERSION 3.28)
set(headers ${CMAKE_CURRENT_SOURCE_DIR}/.. ${CMAKE_CURRENT_SOURCE_DIR}/../../include)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX self_check)
if(COMMAND keyreel_add_module)
  keyreel_add_module(neural ${sources})
else()
  project(keyreel_neural LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
  set(KEYREEL_TESTS ON)
  add_library(keyreel_neural MODULE ${sources})
  target_include_directories(keyreel_neural PRIVATE ${headers})
endif()

# Torch's own CMake package would ask for the CUDA toolkit, which this module does not need.
find_path(aten_headers ATen/core/Tensor.h REQUIRED)
target_include_directories(keyreel_neural SYSTEM PRIVATE ${aten_headers})
# No symbol comes from libtorch.so itself, but it brings in the CUDA kernels where there are any.
target_link_options(keyreel_neural PRIVATE LINKER:--no-as-needed)
foreach(name torch torch_cpu c10)
  find_library(${name}_library ${name} REQUIRED)
  target_link_libraries(keyreel_neural PRIVATE ${${name}_library})
endforeach()
# All the time is spent inside libtorch, so optimising this would only slow the build.
target_compile_options(keyreel_neural PRIVATE $<IF:$<CONFIG:Debug>,-O0,-O1>)

if(KEYREEL_TESTS)
  add_executable(neural_self_check self_check.cpp ../core/module.cpp)
  target_include_directories(neural_self_check PRIVATE ${headers})
  target_link_libraries(neural_self_check PRIVATE ${CMAKE_DL_LIBS})
  target_link_options(neural_self_check PRIVATE
    LINKER:-rpath,$<TARGET_FILE_DIR:keyreel_neural>)
  add_dependencies(neural_self_check keyreel_neural)
endif()
