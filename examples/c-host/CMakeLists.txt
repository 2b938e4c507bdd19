# It builds here, and on its own against an installed Porthole.
cmake_minimum_required(VERSION 3.22)
project(c_host LANGUAGES C CXX)  # CXX, because the agent needs the C++ runtime.

if(NOT TARGET porthole::agent)
  find_package(porthole 0.1 REQUIRED)
endif()

add_executable(example_c_host host.c)
target_link_libraries(example_c_host PRIVATE porthole::agent)
set_target_properties(example_c_host PROPERTIES OUTPUT_NAME example-c-host)
