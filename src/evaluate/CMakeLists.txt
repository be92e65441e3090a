target_sources(keyreel PRIVATE
  baselines.cpp
  hues.cpp
  looks.cpp
  panel.cpp
  protocol_cus.cpp
  protocol_keyshot.cpp
  protocol_rank.cpp
  protocol_seconds.cpp
  protocol_union.cpp
  protocols.cpp
  steps.cpp
  targets.cpp)
