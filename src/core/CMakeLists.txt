target_sources(keyreel PRIVATE files.cpp frame_rate.cpp threads.cpp time.cpp video_index.cpp)
