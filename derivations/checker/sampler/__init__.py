"""Typed tree -> numbers: floats find a suspect, exact or interval arithmetic confirms it."""
