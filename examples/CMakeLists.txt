# Hosts to copy from.
