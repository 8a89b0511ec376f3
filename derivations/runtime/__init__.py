"""What surrounds the checker: files, the cache, workers and their limits."""
