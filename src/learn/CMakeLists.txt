# The stages around a learner, and the model file.
find_package(Eigen3 REQUIRED GLOBAL)
target_link_libraries(keyreel PRIVATE Eigen3::Eigen)
target_sources(keyreel PRIVATE
  model.cpp model_file.cpp network.cpp safetensors.cpp scaler.cpp statistics.cpp
  stepwise.cpp subsampling.cpp)

target_sources(keyreel PRIVATE
  learner.cpp
  naive_bayes.cpp
  weights.cpp)
