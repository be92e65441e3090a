find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
pkg_check_modules(picture_libraries REQUIRED IMPORTED_TARGET GLOBAL
  libturbojpeg>=3 libpng libwebp pangocairo glib-2.0)

target_sources(keyreel PRIVATE
  demo_film.cpp drawing.cpp image_file.cpp json.cpp storyboard.cpp summary_json.cpp text.cpp tile_store.cpp
  typesetter.cpp)
target_sources(keyreel PRIVATE
  export.cpp)
target_link_libraries(keyreel PRIVATE PkgConfig::picture_libraries nlohmann_json::nlohmann_json)
