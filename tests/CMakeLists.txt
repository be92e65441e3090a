find_package(GTest REQUIRED)
include(GoogleTest)
configure_file(.clang-tidy .clang-tidy COPYONLY)  # For the units, which lie in the build folder.

# One program for each folder: ctest starts it once for every test, and a small one starts sooner.
file(GLOB folders LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources MATCHES "_test\\.cpp")
    add_executable(test_${folder} ${sources})
    target_include_directories(test_${folder} PRIVATE ${PROJECT_SOURCE_DIR}/src .)
    target_link_libraries(test_${folder} PRIVATE
      keyreel fmt::fmt GTest::gtest_main nlohmann_json::nlohmann_json)
    target_compile_options(test_${folder} PRIVATE -Og)  # More would cost more than it saves.
    keyreel_unify(test_${folder})
    # The longest test is in select/. It starts first, so that no core idles at the end.
    string(COMPARE EQUAL ${folder} select cost)
    gtest_discover_tests(test_${folder} DISCOVERY_MODE PRE_TEST PROPERTIES COST ${cost})
  endif()
endforeach()

target_link_libraries(test_learn PRIVATE hwy::hwy xgboost::xgboost)
target_link_libraries(test_pretrained PRIVATE hwy::hwy)
add_test(NAME neural_self_check COMMAND neural_self_check)

target_link_libraries(test_hevc PRIVATE PkgConfig::x265)

# The vision module's parts are tested one by one, beside OpenCV's own.
target_link_libraries(test_vision PRIVATE
  $<TARGET_OBJECTS:keyreel_vision> hwy::hwy opencv_imgproc opencv_objdetect opencv_video)
target_compile_definitions(test_vision PRIVATE KEYREEL_FACE_CASCADE="${KEYREEL_FACE_CASCADE}")

# scripts/fuzz.sh builds these. The target gives clang-tidy their compile commands.
add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL fuzz/hevc_fuzzer.cpp fuzz/hevc_seeds.cpp)
target_include_directories(fuzz_sources PRIVATE ${PROJECT_SOURCE_DIR}/src .)
target_link_libraries(fuzz_sources PRIVATE keyreel)
