# find_package(porthole) gives porthole::agent and, if it was built, porthole::lua.
include(CMakeFindDependencyMacro)

# A C program, too, must be linked with the C++ runtime.
enable_language(CXX)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/porthole-targets.cmake)
