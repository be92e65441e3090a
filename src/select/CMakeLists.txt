target_sources(keyreel PRIVATE
  appearance.cpp
  content_picker.cpp
  count_picker.cpp
  k_medoids.cpp
  still_camera.cpp)
