"""What the figures and the notebooks need around a derived step: its data, and a loop."""
