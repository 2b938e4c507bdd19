# Bytes on the wire and on disk. Knows no VM, socket or thread.
find_package(RapidJSON REQUIRED)

add_library(porthole_protocol STATIC)
porthole_sources(porthole_protocol cdp formats)
target_include_directories(porthole_protocol PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(porthole_protocol SYSTEM PUBLIC $<BUILD_INTERFACE:${RAPIDJSON_INCLUDE_DIRS}>)
set_target_properties(porthole_protocol PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(PORTHOLE_SANITIZE MATCHES undefined AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # RapidJSON 1.1.0 adds an offset to its stack's null pointer before it first allocates.
  target_compile_options(porthole_protocol PUBLIC
    $<BUILD_INTERFACE:-fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/tests/fuzz/ignorelist.txt>)
endif()
