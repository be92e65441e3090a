keyreel_add_sources(keyreel)

find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
pkg_check_modules(picture_libraries REQUIRED IMPORTED_TARGET GLOBAL
  libturbojpeg>=3 libpng libwebp pangocairo glib-2.0)

find_package(pugixml 1.15 REQUIRED GLOBAL)
target_link_libraries(keyreel PRIVATE pugixml::pugixml)
target_link_libraries(keyreel PRIVATE PkgConfig::picture_libraries nlohmann_json::nlohmann_json)

# The report page. Its scripts share one scope, in this order.
set(page_files
  page.html page.css parts.css layout.css
  time.js dom.js row_list.js summary.js choice.js player.js player_panel.js timeline_view.js
  timeline_lanes.js timeline_drag.js timeline.js editing.js command.js saving.js clip_list.js
  storyboard.js event_list.js heading.js keys.js main.js)
list(TRANSFORM page_files PREPEND report/ OUTPUT_VARIABLE page_paths)
set(page_source ${CMAKE_CURRENT_BINARY_DIR}/report_page.cpp)
add_custom_command(OUTPUT ${page_source}
  COMMAND ${CMAKE_COMMAND} "-Dfiles=${page_files}" -Doutput=${page_source}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/report/embed.cmake
  DEPENDS ${page_paths} report/embed.cmake report/page.cpp.in
  VERBATIM)
add_custom_target(keyreel_page DEPENDS ${page_source})
add_dependencies(keyreel keyreel_page)
target_sources(keyreel PRIVATE ${page_source})
