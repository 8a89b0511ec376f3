"""Gaussian mixtures, and the EM algorithm that fits them."""
