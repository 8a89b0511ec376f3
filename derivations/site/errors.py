"""The one way in which a build gives up."""


class SiteError(Exception):
    """A fault that the author can mend. Its message is shown without a traceback."""
