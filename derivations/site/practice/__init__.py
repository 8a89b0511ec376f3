"""What a page needs to take typed lines. It is fetched only when a reader asks."""
