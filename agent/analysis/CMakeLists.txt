# Reports on snapshots, profiles and tick logs. Needs no VM and no agent.
find_package(Boost 1.81 REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(elfutils REQUIRED IMPORTED_TARGET libdw libelf)

add_library(porthole_analysis STATIC)
porthole_sources(porthole_analysis heap profile ticks)
target_include_directories(porthole_analysis PUBLIC ..)
target_link_libraries(porthole_analysis PUBLIC porthole_protocol Boost::headers fmt::fmt
                      PRIVATE PkgConfig::elfutils)
