"""LaTeX -> typed tree, driven by the declarations."""
