# The host through which scripts/bench measures the C API.
add_executable(bench_c_host workloads/host.c)
target_link_libraries(bench_c_host PRIVATE porthole::agent)
set_target_properties(bench_c_host PROPERTIES
  OUTPUT_NAME bench-c-host RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
