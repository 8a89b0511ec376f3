"""What the judge says of a line. The site puts the keys into words, in each language."""

from dataclasses import dataclass
from typing import Literal

from derivations.checker.evidence import Instance

Outcome = Literal["follows", "wrong", "no_progress", "undecided"]

REASONS: dict[Outcome, tuple[str, ...]] = {
    "follows": ("ours", "like_ours", "ahead", "on_the_way", "too_weak"),
    "wrong": ("false", "one_way", "shape"),
    "no_progress": ("copied", "padded", "earlier", "empty_truth", "to_be_shown"),
    "undecided": (
        *(
            "empty",
            "blank",
            "too_long",
            "too_many",
            "one_line",
            "macro",
            "relation",
            "not_a_statement",
        ),
        *("syntax", "undeclared", "unsupported", "ambiguous", "rounded"),
        *("no_proof", "needs", "undefined", "setting"),
    ),
}


@dataclass(frozen=True)
class Answer:
    reason: str
    line: str = ""  # what was typed, as plain LaTeX and without its relation
    relation: str = ""
    reading: str = ""  # LaTeX, with every product and grouping shown
    reached: int | None = None  # which line of the derivation it stands for
    counterexample: Instance | None = None
    slip: str = ""  # the kind of one small edit that mends it
    formula: str = ""  # LaTeX that the reason speaks of: a name, a condition, the slip's place
    detail: str = ""  # in the checker's own words, which are English

    @property
    def outcome(self) -> Outcome:
        return next(outcome for outcome, reasons in REASONS.items() if self.reason in reasons)


class Undecided(Exception):
    """Ends the judging early."""

    def __init__(self, reason: str, formula: str = "", detail: str = "") -> None:
        self.reason, self.formula, self.detail = reason, formula, detail
