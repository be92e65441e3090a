target_sources(keyreel PRIVATE
  learner.cpp
  naive_bayes.cpp
  weights.cpp)
