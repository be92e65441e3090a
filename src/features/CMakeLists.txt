target_sources(keyreel PRIVATE cues.cpp importance.cpp sound.cpp statistics.cpp)
