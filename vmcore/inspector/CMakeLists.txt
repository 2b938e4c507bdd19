# demovm's host binding. Of the agent it sees the public headers only.
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(ZLIB REQUIRED)

add_library(demovm_inspector STATIC)
porthole_sources(demovm_inspector .)
target_link_libraries(demovm_inspector
  PUBLIC demovm_shell porthole::agent
  PRIVATE Boost::headers ZLIB::ZLIB)
