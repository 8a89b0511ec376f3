"""The two tiny data sets that the book fits by hand."""

HOURS = (1, 2, 3)
MARKS = (2, 7, 6)

EXTRA_HOURS = (-1, -1, -1, 1, 1, 1)
PASSED = (0, 0, 1, 0, 1, 1)
