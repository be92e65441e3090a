target_sources(keyreel PRIVATE keyframes.cpp shots.cpp)
