# Bytes on the wire and on disk. Knows no VM, socket or thread.
find_package(RapidJSON REQUIRED)

add_library(porthole_protocol STATIC)
porthole_sources(porthole_protocol cdp formats)
target_include_directories(porthole_protocol PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(porthole_protocol SYSTEM PUBLIC $<BUILD_INTERFACE:${RAPIDJSON_INCLUDE_DIRS}>)
set_target_properties(porthole_protocol PROPERTIES POSITION_INDEPENDENT_CODE ON)
