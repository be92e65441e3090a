keyreel_add_sources(keyreel)

find_package(CURL REQUIRED)
keyreel_add_module(http http_module.cpp)
target_link_libraries(keyreel_http PRIVATE CURL::libcurl)
