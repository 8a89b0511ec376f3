"""What opening a step shows."""
