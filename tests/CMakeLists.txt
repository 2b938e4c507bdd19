add_subdirectory(unit)
add_subdirectory(fuzz)
add_subdirectory(e2e)
add_subdirectory(js)
