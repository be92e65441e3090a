pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET GLOBAL
  libavformat libavcodec libswresample libswscale libavutil)
pkg_check_modules(x265 REQUIRED IMPORTED_TARGET GLOBAL x265)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
find_package(hwy REQUIRED GLOBAL)
target_link_libraries(keyreel PRIVATE hwy::hwy PkgConfig::ffmpeg PkgConfig::x265 PkgConfig::xxhash)

target_sources(keyreel PRIVATE
  audio.cpp
  audio_decoder.cpp
  audio_packets.cpp
  canvas.cpp
  coded_stream.cpp
  convert.cpp
  decoder.cpp
  deinterlace.cpp
  demuxer.cpp
  encoder.cpp
  ffmpeg.cpp
  gif_palette.cpp
  gif_writer.cpp
  glance.cpp
  hevc_encoder.cpp
  indexer.cpp
  input.cpp
  muxer.cpp
  packet_inspector.cpp
  packet_reader.cpp
  part.cpp
  skim_copy.cpp
  skim_copy_cuts.cpp
  skim_copy_pictures.cpp
  skim_copy_sound.cpp
  skim_cut.cpp
  skim_sound.cpp
  skim_writer.cpp
  srgb.cpp
  still.cpp
  timeline.cpp
  video.cpp
  video_writer.cpp)
