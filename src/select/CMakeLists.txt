keyreel_add_sources(keyreel)

if(KEYREEL_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/bench ${PROJECT_BINARY_DIR}/bench)
endif()
