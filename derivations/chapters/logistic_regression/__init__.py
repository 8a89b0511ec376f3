"""Logistic regression, from the likelihood to the loss."""
