# A host that runs machine code. It is left out where asmjit or x86-64 is missing.
find_package(asmjit CONFIG QUIET)
if(NOT asmjit_FOUND OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  message(STATUS "Leaving out examples/jit, which needs asmjit and x86-64")
  return()
endif()
find_package(ZLIB REQUIRED)

add_executable(example_jit compiler.cpp jit.cpp main.cpp)
target_link_libraries(example_jit PRIVATE porthole::agent asmjit::asmjit ZLIB::ZLIB)
set_target_properties(example_jit PROPERTIES OUTPUT_NAME example-jit)
