"""Records, names, time and errors. Nothing here does I/O."""
