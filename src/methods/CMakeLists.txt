target_sources(keyreel PRIVATE
  analysis.cpp
  features.cpp
  decode_plan.cpp
  keyframes.cpp
  look.cpp
  onlooker.cpp
  size_evidence.cpp
  skim.cpp
  skim_plan.cpp
  still_maker.cpp
  take_splitter.cpp)
