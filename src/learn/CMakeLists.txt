keyreel_add_sources(keyreel)

find_package(Eigen3 REQUIRED GLOBAL)
target_link_libraries(keyreel PRIVATE Eigen3::Eigen)

find_package(OpenMP REQUIRED)
find_package(xgboost REQUIRED GLOBAL)
keyreel_add_module(xgboost xgboost_module.cpp)
target_link_libraries(keyreel_xgboost PRIVATE OpenMP::OpenMP_CXX xgboost::xgboost)
