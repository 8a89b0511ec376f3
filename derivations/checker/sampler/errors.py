"""Why an expression has no value at a point."""


class NoValue(Exception):
    pass


class Undefined(NoValue):
    """For certain, when the arithmetic is exact: a division by zero, say."""


class NoLimit(Undefined):
    """A limit that does not exist. To give it a value is to say something false."""


class Imprecise(NoValue):
    """It may well have a value, but this arithmetic cannot tell. More digits might."""


class Unsettled(Imprecise):
    """A limit, an integral or an optimum that seems not to exist, though that is not certain."""


class TooLarge(NoValue):
    """Past a limit on size or work."""
