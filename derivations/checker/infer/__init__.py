"""Notes that declare nothing: their types are guessed, and a guess is never green."""
