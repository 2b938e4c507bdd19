# The shell, and the demovm command around it.
find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(demovm_shell STATIC ${sources})
target_link_libraries(demovm_shell PUBLIC demovm_engine CLI11::CLI11)
target_compile_definitions(demovm_shell PRIVATE DEMOVM_VERSION="${PROJECT_VERSION}")

add_executable(demovm main.cpp)
target_link_libraries(demovm PRIVATE demovm_inspector)
