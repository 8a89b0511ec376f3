"""The perceptron, and the bound on its mistakes."""
