# The stages around a learner, and the model file.
find_package(Eigen3 REQUIRED GLOBAL)
target_link_libraries(keyreel PRIVATE Eigen3::Eigen)
target_sources(keyreel PRIVATE
  model.cpp model_file.cpp network.cpp safetensors.cpp scaler.cpp statistics.cpp
  stepwise.cpp subsampling.cpp)

target_sources(keyreel PRIVATE
  bins.cpp
  forest.cpp
  kernels.cpp
  knn.cpp
  learner.cpp
  logistic.cpp
  minimize.cpp
  naive_bayes.cpp
  tree_growing.cpp
  trees.cpp
  weights.cpp)

find_package(OpenMP REQUIRED)
find_package(xgboost REQUIRED GLOBAL)
keyreel_add_module(xgboost xgboost_module.cpp)
target_link_libraries(keyreel_xgboost PRIVATE OpenMP::OpenMP_CXX xgboost::xgboost)
