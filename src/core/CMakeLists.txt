keyreel_add_sources(keyreel)

target_link_libraries(keyreel PRIVATE ${CMAKE_DL_LIBS})
