find_package(OpenCV REQUIRED GLOBAL COMPONENTS core imgproc objdetect video)
find_file(KEYREEL_FACE_CASCADE haarcascade_frontalface_default.xml REQUIRED
  HINTS ${OpenCV_INSTALL_PATH}/share/opencv4/haarcascades)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set_source_files_properties(cascade_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
keyreel_add_module(vision ${sources})
target_link_libraries(keyreel_vision PRIVATE hwy::hwy opencv_imgproc opencv_objdetect opencv_video)
target_compile_definitions(keyreel_vision PRIVATE KEYREEL_FACE_CASCADE="${KEYREEL_FACE_CASCADE}")
# A loop with a square root is not vectorised while it must set errno.
target_compile_options(keyreel_vision PRIVATE -fno-math-errno)
