add_executable(selector_driver selector_driver.cpp)
target_include_directories(selector_driver PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(selector_driver PRIVATE keyreel fmt::fmt)
