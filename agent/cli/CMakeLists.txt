# The `porthole` command. All but main() is a library, for the unit tests.
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

add_library(porthole_commands STATIC)
porthole_sources(porthole_commands commands io target)
target_compile_definitions(porthole_commands PRIVATE PORTHOLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(porthole_commands PUBLIC porthole_analysis
                      PRIVATE CLI11::CLI11 Threads::Threads ZLIB::ZLIB)

add_executable(porthole_cli main.cpp)
target_link_libraries(porthole_cli PRIVATE porthole_commands)
set_target_properties(porthole_cli PROPERTIES OUTPUT_NAME porthole)
