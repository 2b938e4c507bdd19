# The host for Lua 5.4, on the agent's public headers. It is left out where Lua's are missing.
find_package(Lua 5.4 EXACT QUIET)
if(NOT LUA_FOUND)
  message(STATUS "Lua 5.4 was not found, so the Lua module is not built")
  return()
endif()
find_package(Boost 1.81 REQUIRED CONFIG)

# For programs that embed Lua. It links no Lua, since a process must have only one.
add_library(porthole_lua STATIC)
add_library(porthole::lua ALIAS porthole_lua)
porthole_sources(porthole_lua .)
target_include_directories(porthole_lua PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(porthole_lua SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(porthole_lua PRIVATE porthole::agent $<BUILD_INTERFACE:Boost::headers>)
set_target_properties(porthole_lua PROPERTIES POSITION_INDEPENDENT_CODE ON)
# Otherwise calls within position-independent code are not inlined, and the allocator is hot.
target_compile_options(porthole_lua PRIVATE -fno-semantic-interposition)

# porthole.so. It is never unloaded, because a later signal handler or allocator may call ours.
add_library(porthole_lua_module MODULE $<TARGET_OBJECTS:porthole_lua>)
target_link_libraries(porthole_lua_module PRIVATE porthole::agent)
target_link_options(porthole_lua_module PRIVATE
  LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/module.map)
set_target_properties(porthole_lua_module PROPERTIES PREFIX "" OUTPUT_NAME porthole LINKER_LANGUAGE CXX)
