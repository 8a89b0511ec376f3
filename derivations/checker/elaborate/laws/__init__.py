"""Abstract laws such as p(x, z): read as placeholders, then made tables for each claim."""
