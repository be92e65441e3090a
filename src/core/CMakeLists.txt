target_link_libraries(keyreel PRIVATE ${CMAKE_DL_LIBS})

target_sources(keyreel PRIVATE
  appearance.cpp
  feature_table.cpp
  files.cpp
  frame_rate.cpp
  matrix.cpp
  module.cpp
  names.cpp
  parallel_for.cpp
  pending_file.cpp
  scores.cpp
  threads.cpp
  time.cpp
  video_index.cpp)
