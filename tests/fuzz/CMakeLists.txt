# One program per parser. With the `fuzz` preset each is a libFuzzer target, and in any other build
# it only replays its corpus.

function(porthole_fuzzer name)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE ${ARGN})
  if(PORTHOLE_SANITIZE MATCHES fuzzer)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(${name}_fuzzer PRIVATE fuzz_replay)
  endif()
  set_target_properties(${name}_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  file(GLOB corpus CONFIGURE_DEPENDS corpus/${name}/*)
  add_test(NAME fuzz.${name} COMMAND ${name}_fuzzer ${corpus})
endfunction()

add_library(fuzz_replay OBJECT replay.cpp)

porthole_fuzzer(cdp_message porthole_agent porthole_commands)
target_include_directories(cdp_message_fuzzer PRIVATE ../unit ${PROJECT_SOURCE_DIR}/agent)
porthole_fuzzer(tick_log porthole_analysis)
porthole_fuzzer(script demovm_engine)
porthole_fuzzer(recording porthole_analysis)
