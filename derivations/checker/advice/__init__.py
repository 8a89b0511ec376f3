"""What an author might do about a step that is amiss. Advice never changes a verdict."""
