"""Markdown or notebook -> formulas with positions and roles."""
