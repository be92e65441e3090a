target_sources(keyreel PRIVATE
  clip_choice.cpp
  clip_costs.cpp
  clip_fit.cpp
  clip_plan.cpp
  content_picker.cpp
  count_picker.cpp
  k_medoids.cpp
  knapsack.cpp
  run_picker.cpp
  score_track.cpp
  still_camera.cpp
  view.cpp)
