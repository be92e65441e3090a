keyreel_add_sources(keyreel)

pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET GLOBAL
  libavformat libavcodec libswresample libswscale libavutil)
pkg_check_modules(x265 REQUIRED IMPORTED_TARGET GLOBAL x265)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
find_package(hwy REQUIRED GLOBAL)
target_link_libraries(keyreel PRIVATE hwy::hwy PkgConfig::ffmpeg PkgConfig::x265 PkgConfig::xxhash)
