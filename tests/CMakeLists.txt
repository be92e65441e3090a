find_package(GTest REQUIRED)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(keyreel_tests ${unit_tests})
target_include_directories(keyreel_tests PRIVATE ${PROJECT_SOURCE_DIR}/src .)
target_link_libraries(keyreel_tests PRIVATE keyreel GTest::gtest_main)
target_link_libraries(keyreel_tests PRIVATE nlohmann_json::nlohmann_json)

include(GoogleTest)
gtest_discover_tests(keyreel_tests DISCOVERY_MODE PRE_TEST)
