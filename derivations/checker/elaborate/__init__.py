"""Untyped syntax -> steps with typed claims, driven by the declarations."""
