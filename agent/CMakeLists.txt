# The embeddable library. Knows no particular VM.
