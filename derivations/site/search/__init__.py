"""Search: the index of each language, and the script that ranks its sections."""
