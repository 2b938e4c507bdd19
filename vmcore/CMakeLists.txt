# The demo VM. The engine includes nothing of the agent.
find_package(double-conversion REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8 libpcre2-16 libpcre2-32)
find_library(UNISTRING_LIBRARY unistring REQUIRED)

add_library(demovm_engine STATIC)
porthole_sources(demovm_engine heap runtime builtins regexp syntax compiler interpreter)
target_include_directories(demovm_engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
# The collector reads every cell as plain words and values.
target_compile_options(demovm_engine PUBLIC -fno-strict-aliasing)
target_link_libraries(demovm_engine PUBLIC fmt::fmt ${UNISTRING_LIBRARY}
                      PRIVATE double-conversion::double-conversion PkgConfig::PCRE2 Threads::Threads)

# --gc-stress collects at every allocation, which is too slow to test without optimisation.
set_source_files_properties(heap/scavenger.cpp heap/compactor.cpp heap/marker.cpp
                            runtime/weak_cell_set.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Debug>:-O1>)

add_subdirectory(shell)
add_subdirectory(inspector)
