"""The exponential loss, and AdaBoost."""
