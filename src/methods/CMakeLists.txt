target_sources(keyreel PRIVATE
  decode_plan.cpp
  keyframes.cpp
  look.cpp
  shots.cpp
  size_evidence.cpp
  still_maker.cpp
  take_splitter.cpp)
