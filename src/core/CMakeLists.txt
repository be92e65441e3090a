target_sources(keyreel PRIVATE feature_table.cpp files.cpp frame_rate.cpp threads.cpp time.cpp video_index.cpp)
