"""The relations that join a derivation's lines, and which of them a student may use for each."""

from collections.abc import Iterable
from dataclasses import dataclass

EQUALS, IFF, IMPLIES = "=", r"\iff", r"\implies"


@dataclass(frozen=True)
class Relation:
    same: str  # joins two lines that say the same
    weak: str  # the least that keeps the direction
    others: tuple[str, ...] = ()  # that keep the direction too

    @property
    def allowed(self) -> set[str]:
        return {self.same, self.weak, *self.others}

    @property
    def is_bound(self) -> bool:
        return self.same == EQUALS != self.weak


_ORDERS = {r"\le": "<", r"\ge": ">", r"\preceq": r"\prec", r"\succeq": r"\succ"}
RELATIONS = {
    EQUALS: Relation(EQUALS, EQUALS),
    IFF: Relation(IFF, IFF),
    IMPLIES: Relation(IFF, IMPLIES),
    r"\impliedby": Relation(IFF, r"\impliedby"),
    **{
        sign: Relation(EQUALS, weak, (strict,))
        for weak, strict in _ORDERS.items()
        for sign in (weak, strict)
    },
}


def joined(signs: Iterable[str]) -> str | None:
    """What a chain of these says of its two ends, if anything."""
    found = set(signs)
    strictest_first = sorted(found, key=lambda sign: sign not in _ORDERS.values())
    return next((sign for sign in strictest_first if found <= RELATIONS[sign].allowed), None)
