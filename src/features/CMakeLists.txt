target_sources(keyreel PRIVATE
  coding.cpp coding_score.cpp cues.cpp importance.cpp sound.cpp statistics.cpp)
