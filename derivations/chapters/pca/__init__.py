"""Principal components, the singular value decomposition and the pseudo-inverse."""
