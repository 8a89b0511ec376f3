"""One update rule for Gaussian, Bernoulli and Poisson targets."""
