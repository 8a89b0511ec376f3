"""The gradient of a neural network, from the loss backwards."""
