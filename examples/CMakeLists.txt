# Hosts to copy from.
add_subdirectory(jit)
add_subdirectory(lua)
add_subdirectory(c-host)
