"""The value of an expression, and the truth of a statement, at one point."""
