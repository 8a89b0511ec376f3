"""Typed tree -> SymPy -> proved or unknown."""
