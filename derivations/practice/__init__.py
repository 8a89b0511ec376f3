"""Judges the line that a student writes next. What is true is left to the checker."""
