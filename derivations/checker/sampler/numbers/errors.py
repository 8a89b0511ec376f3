"""Why an expression has no value at a point."""

from typing import TypeVar

Key = TypeVar("Key")
Rule = TypeVar("Rule")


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


class Beaten(Unsettled):
    """An optimum that seems not to exist, and that is certainly not what is claimed."""


class TooLarge(NoValue):
    """Past a limit on size or work."""


class Unknown(Exception):
    """A kind of node or a function that has no rule. No other point would help."""


class Known(dict[Key, Rule]):
    """A table of rules, which refuses by name what it lacks."""

    def __missing__(self, key: Key) -> Rule:
        raise Unknown(f"the numeric test cannot evaluate {getattr(key, '__name__', key)}")
