"""The checker in the reader's browser: what a build makes for it, and what runs there."""
