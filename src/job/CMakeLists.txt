keyreel_add_sources(keyreel)

set_source_files_properties(version.cpp TARGET_DIRECTORY keyreel
  PROPERTIES COMPILE_DEFINITIONS KEYREEL_VERSION="${PROJECT_VERSION}")
