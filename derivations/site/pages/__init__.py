"""What the reader gets: checked pages, overviews and code pages as HTML."""
