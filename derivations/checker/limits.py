"""How much text is read. Each is far above what real notes need; the manual lists them."""

TEXT_CHARACTERS = 2_000_000  # of Markdown, in one file
BLOCK_DEPTH = 60  # quotes, lists and admonitions inside each other
