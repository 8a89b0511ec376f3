"""What the prover and the sampler report, and the verdict that follows. Plain data only."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["proved", "tested", "conditional", "refuted", "unchecked", "cited", "skipped"]


@dataclass(frozen=True)
class Proof:
    """`proved` holds wherever the conditions in `missing` do; with none, everywhere."""

    proved: bool
    missing: tuple[str, ...] = ()  # LaTeX: needed for both sides to be defined, and not shown
    assumes: tuple[str, ...] = ()  # LaTeX of the assumptions that the proof rests on
    cites: tuple[str, ...] = ()  # labels of the lemmas that it rests on
    vacuous: bool = False  # the givens contradict each other
    method: str = ""  # a key, such as "normal-form", that the site puts into words
    left: str = ""  # the sides, as SymPy read them
    right: str = ""
    difference: str = ""  # what they differ by, once reduced
    obstacle: str = ""  # why there is no proof


@dataclass(frozen=True)
class Instance:
    """Values small enough to redo by hand, as plain text: `3`, `-1/2`, `[[1, 0], [2, 1]]`."""

    values: dict[str, str]  # by the LaTeX of each name
    left: str
    right: str


@dataclass(frozen=True)
class Trial:
    """`unsatisfiable`: no point meets the givens. `undecided`: it could not be evaluated."""

    outcome: Literal["holds", "refuted", "unsatisfiable", "undecided"]
    points: int = 0
    largest_error: float = 0.0
    counterexample: Instance | None = None  # confirmed with interval arithmetic
    example: Instance | None = None  # a worked instance at which the claim holds
    undefined: str = ""  # a point meets the givens, yet a side is undefined there: what failed
    message: str = ""


@dataclass(frozen=True)
class StepResult:
    id: str
    file: str
    line: int
    column: int
    latex: str
    role: str
    verdict: Verdict
    label: str | None = None
    assumes: tuple[str, ...] = ()
    message: str = ""
    reading: str = ""
    suggestion: str = ""
    counterexample: Instance | None = None
    proof: Proof | None = None
    trial: Trial | None = None
