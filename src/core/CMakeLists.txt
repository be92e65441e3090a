target_sources(keyreel PRIVATE files.cpp time.cpp)
target_sources(keyreel PRIVATE threads.cpp video_index.cpp)
