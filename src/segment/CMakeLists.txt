target_sources(keyreel PRIVATE shot_detector.cpp)
