"""The loops that repeat a derived step, for the figures and the notebooks."""
