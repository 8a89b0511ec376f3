"""Expectation, variance and covariance, and what a sample tells of them."""
