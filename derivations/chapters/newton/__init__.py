"""The curvature of the logistic loss, and the Newton method."""
