# A C program that embeds Lua.
if(NOT TARGET porthole::lua)
  return()
endif()
find_package(Lua 5.4 EXACT REQUIRED)

add_executable(example_lua embed.c)
target_include_directories(example_lua SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(example_lua PRIVATE porthole::lua ${LUA_LIBRARIES})
set_target_properties(example_lua PROPERTIES OUTPUT_NAME example-lua)
