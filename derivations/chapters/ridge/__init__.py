"""Ridge regression, as a penalty and as a Gaussian prior."""
