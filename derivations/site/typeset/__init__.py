"""Finds the formulas of a page, and sets them with MathJax."""
