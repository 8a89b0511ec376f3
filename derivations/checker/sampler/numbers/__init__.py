"""Arithmetic and numerical methods. Nothing here knows the typed tree."""
