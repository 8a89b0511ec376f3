"""The index that the search dialog reads."""
