"""Probability, odds and the sigmoid."""
