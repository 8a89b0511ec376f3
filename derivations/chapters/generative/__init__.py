"""Generative classifiers: Bayes' rule, Gaussian discriminant analysis and naive Bayes."""
