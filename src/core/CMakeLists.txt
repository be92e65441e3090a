target_sources(keyreel PRIVATE time.cpp)
target_sources(keyreel PRIVATE threads.cpp video_index.cpp)
