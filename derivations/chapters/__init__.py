"""The mathematics of each chapter, in SymPy and in NumPy, written to be read."""
