# Each *.test.mjs is one test, run by Node against the programs of this build folder.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.test.mjs)
foreach(suite IN LISTS suites)
  string(REGEX REPLACE "\\.test\\.mjs$" "" name e2e.${suite})
  # CTest looks for node when the tests run, so building does not need it.
  add_test(NAME ${name} COMMAND node --test-reporter=spec ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
  set_tests_properties(${name} PROPERTIES
    TIMEOUT 900
    ENVIRONMENT "PORTHOLE_BUILD=${PROJECT_BINARY_DIR};PORTHOLE_SANITIZE=${PORTHOLE_SANITIZE}")
endforeach()
