"""F#, which is read by file."""
