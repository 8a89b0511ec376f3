"""Softmax regression: more than two classes."""
