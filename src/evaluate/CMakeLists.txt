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

# Training and evaluation on a whole data set.
target_sources(keyreel PRIVATE
  collection.cpp
  contenders.cpp
  evaluation.cpp
  evaluation_text.cpp
  feature_cache.cpp
  folds.cpp
  lessons.cpp
  scoreboard.cpp
  training.cpp)
