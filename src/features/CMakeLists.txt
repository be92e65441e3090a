target_sources(keyreel PRIVATE
  audio.cpp audio_window.cpp coding.cpp coding_score.cpp cues.cpp importance.cpp sound.cpp
  statistics.cpp)
