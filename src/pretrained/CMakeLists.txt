keyreel_add_sources(keyreel)

# A picture would take many seconds under the sanitizers. These options let the kernels' vectors
# stay in registers, which is five times as fast; every read and write of an array is still checked.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  set_source_files_properties(kernels.cpp TARGET_DIRECTORY keyreel PROPERTIES
    COMPILE_OPTIONS "-O2;-fno-sanitize-address-use-after-scope")
endif()
