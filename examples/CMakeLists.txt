# Hosts to copy from.
add_subdirectory(jit)
