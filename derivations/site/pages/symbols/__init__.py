"""What each symbol means at the place where it stands."""
