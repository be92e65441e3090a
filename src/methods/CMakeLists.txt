target_sources(keyreel PRIVATE
  analysis.cpp
  audio.cpp
  coding.cpp
  coding_anew.cpp
  coding_as_coded.cpp
  cue_reader.cpp
  decode_plan.cpp
  features.cpp
  keyframes.cpp
  look.cpp
  onlooker.cpp
  size_evidence.cpp
  skim.cpp
  skim_plan.cpp
  still_maker.cpp
  take_splitter.cpp)
