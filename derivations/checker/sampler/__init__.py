"""Typed tree -> NumPy -> holds, or a confirmed counterexample."""
