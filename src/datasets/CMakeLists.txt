target_sources(keyreel PRIVATE
  clips_csv.cpp dataset.cpp feature_store.cpp keyframe_folders.cpp names.cpp numbers.cpp scores.cpp
  score_steps.cpp sheet.cpp splits.cpp stored.cpp summe.cpp tvsum.cpp videos.cpp)

find_package(yaml-cpp REQUIRED)
keyreel_add_module(yaml yaml.cpp)
target_link_libraries(keyreel_yaml PRIVATE yaml-cpp::yaml-cpp)
