find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)

add_executable(keyreel_cli)
keyreel_add_sources(keyreel_cli)
keyreel_unify(keyreel_cli)
set_target_properties(keyreel_cli PROPERTIES OUTPUT_NAME keyreel)
target_link_libraries(keyreel_cli PRIVATE keyreel CLI11::CLI11 fmt::fmt indicators::indicators)
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(keyreel_cli PRIVATE $<IF:$<CONFIG:Debug>,-O0,-O1>)
