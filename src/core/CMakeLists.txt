target_sources(keyreel PRIVATE appearance.cpp feature_table.cpp files.cpp frame_rate.cpp threads.cpp time.cpp video_index.cpp)
