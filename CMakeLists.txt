cmake_minimum_required(VERSION 3.22)
project(porthole VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A Chrome DevTools heap and CPU profiler agent for language runtimes")

option(PORTHOLE_PROGRAMS "Build demovm and the porthole command" ${PROJECT_IS_TOP_LEVEL})
option(PORTHOLE_TESTS "Build the tests and examples" ${PORTHOLE_PROGRAMS})
set(PORTHOLE_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined")

include(cmake/targets.cmake)

add_subdirectory(protocol)
add_subdirectory(agent)
add_subdirectory(agent/lua)
if(PORTHOLE_PROGRAMS)
  add_subdirectory(agent/analysis)
  add_subdirectory(agent/cli)
  add_subdirectory(vmcore)
endif()
if(PORTHOLE_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
