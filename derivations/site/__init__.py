"""Checked pages as HTML. Only `plugin` imports MkDocs."""
