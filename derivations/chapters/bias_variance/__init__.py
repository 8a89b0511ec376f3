"""How a least-squares fit varies with the noise, and what ridge regression trades."""
