# The embeddable library. Knows no particular VM.
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(Threads REQUIRED)

add_library(porthole_agent STATIC)
add_library(porthole::agent ALIAS porthole_agent)
porthole_sources(porthole_agent . c checks stacks heap cpu session domains server)
target_include_directories(porthole_agent
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(porthole_agent PUBLIC cxx_std_20)
target_link_libraries(porthole_agent
  PRIVATE porthole_protocol $<BUILD_INTERFACE:Boost::headers> Threads::Threads)
set_target_properties(porthole_agent PROPERTIES POSITION_INDEPENDENT_CODE ON)
# These run per object. Position-independent code is otherwise not inlined, and pairs of counters
# made into vectors stall on their own stores.
file(GLOB per_object_sources heap/*.cpp stacks/*.cpp)
set_source_files_properties(${per_object_sources} PROPERTIES
  COMPILE_OPTIONS "-fno-semantic-interposition;-fno-tree-slp-vectorize")
target_compile_definitions(porthole_agent PRIVATE PORTHOLE_VERSION="${PROJECT_VERSION}")
