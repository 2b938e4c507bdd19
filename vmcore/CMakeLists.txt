# The demo VM.
