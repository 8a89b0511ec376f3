"""LaTeX -> tokens, rows and untyped syntax: all of reading that needs no declaration."""
