# One Catch2 program per layer, so that a test sees only what its layer may include.
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(Catch2 REQUIRED)

# Debian 12 has Catch2 2. Debian 13 and Ubuntu 24.04 have Catch2 3.
if(Catch2_VERSION VERSION_LESS 3)
  add_library(catch_main STATIC main.cpp)
  target_link_libraries(catch_main PUBLIC Catch2::Catch2)
  target_compile_options(catch_main PRIVATE -O0)
else()
  add_library(catch_main INTERFACE)
  target_link_libraries(catch_main INTERFACE Catch2::Catch2WithMain)
  target_include_directories(catch_main INTERFACE catch2_v3)
endif()

function(porthole_unit_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LIBRARIES")
  add_executable(${name}_tests)
  porthole_sources(${name}_tests ${arg_FOLDERS})
  target_include_directories(${name}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name}_tests PRIVATE catch_main ${arg_LIBRARIES})
  # Optimising the assertions takes longer than running them.
  target_compile_options(${name}_tests PRIVATE -O0)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME unit.${name} COMMAND ${name}_tests)
  set_tests_properties(unit.${name} PROPERTIES TIMEOUT 300)
endfunction()

porthole_unit_tests(protocol FOLDERS protocol/* LIBRARIES porthole_protocol)
porthole_unit_tests(agent FOLDERS agent agent/c agent/checks agent/cpu agent/domains agent/heap agent/server agent/session agent/stacks
                    LIBRARIES porthole_agent porthole_protocol Boost::headers)
target_include_directories(agent_tests PRIVATE ${PROJECT_SOURCE_DIR}/agent)
target_link_options(agent_tests PRIVATE LINKER:--wrap=getentropy)
# A program of its own, since it takes the allocator's place.
porthole_unit_tests(starved_agent FOLDERS agent/starved
                    LIBRARIES porthole_agent porthole_protocol Boost::headers)
target_include_directories(starved_agent_tests PRIVATE ${PROJECT_SOURCE_DIR}/agent)
target_link_options(starved_agent_tests PRIVATE
                    LINKER:--wrap=aligned_alloc,--wrap=realloc,--wrap=mmap,--wrap=mremap)
porthole_unit_tests(analysis FOLDERS analysis/* LIBRARIES porthole_analysis)
porthole_unit_tests(vmcore FOLDERS vmcore/* LIBRARIES demovm_engine)
porthole_unit_tests(cli FOLDERS cli LIBRARIES porthole_commands)
if(TARGET porthole::lua)
  find_package(Lua 5.4 EXACT REQUIRED)
  porthole_unit_tests(lua FOLDERS lua LIBRARIES porthole::lua ${LUA_LIBRARIES})
  target_include_directories(lua_tests SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
endif()
