target_sources(keyreel PRIVATE
  batch.cpp claim.cpp demo.cpp edits.cpp export.cpp folder_lock.cpp inputs.cpp interrupt.cpp
  opened_summary.cpp pictures.cpp products.cpp render.cpp result_folder.cpp
  sections.cpp single.cpp version.cpp worker.cpp)
set_source_files_properties(version.cpp TARGET_DIRECTORY keyreel
  PROPERTIES COMPILE_DEFINITIONS KEYREEL_VERSION="${PROJECT_VERSION}")
