# Programs through which the benchmark times one part of the library.
foreach(driver learner_driver network_driver selector_driver)
  add_executable(${driver} ${driver}.cpp)
  target_include_directories(${driver} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${driver} PRIVATE keyreel fmt::fmt)
endforeach()
