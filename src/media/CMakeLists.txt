pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET GLOBAL libavformat libavcodec libswscale libavutil)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
target_link_libraries(keyreel PRIVATE PkgConfig::ffmpeg PkgConfig::xxhash)

target_sources(keyreel PRIVATE
  convert.cpp
  decoder.cpp
  deinterlace.cpp
  demuxer.cpp
  ffmpeg.cpp
  glance.cpp
  indexer.cpp
  input.cpp
  packet_inspector.cpp
  packet_reader.cpp
  part.cpp
  srgb.cpp
  still.cpp
  timeline.cpp
  video.cpp
  video_writer.cpp)
