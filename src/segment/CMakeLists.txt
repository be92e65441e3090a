target_sources(keyreel PRIVATE
  blend_change.cpp
  blend_dissolve.cpp
  blend_fade.cpp
  cut_finder.cpp
  cut_flash.cpp
  kts.cpp
  shot_detector.cpp
  shot_finding.cpp
  shot_measures.cpp
  shot_pattern.cpp
  shot_window.cpp)
