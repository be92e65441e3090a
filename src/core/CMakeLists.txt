target_sources(keyreel PRIVATE time.cpp)
