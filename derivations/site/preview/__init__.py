"""`mkdocs serve`: MkDocs builds the frames, and each page is finished when it is asked for."""
