class Mismatch(Exception):
    """A chapter's function does not fit its derivation. The message is for the author."""
