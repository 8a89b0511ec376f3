"""What the prover and the sampler report, and the verdict that follows. Plain data only."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

Verdict = Literal["proved", "tested", "conditional", "refuted", "unchecked", "cited", "skipped"]
Severity = Literal["ok", "warning", "error"]


@dataclass(frozen=True)
class Proof:
    """`proved` holds wherever the conditions in `missing` do; with none, everywhere."""

    proved: bool
    missing: tuple[str, ...] = ()  # LaTeX: needed for both sides to be defined, and not shown
    assumes: tuple[str, ...] = ()  # LaTeX of the assumptions that the proof rests on
    cites: tuple[str, ...] = ()  # labels of the lemmas that it rests on
    theorems: tuple[str, ...] = ()  # keys of the built-in theorems that it rests on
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
    typeset: "Instance | None" = None  # the same in LaTeX; a function is `u \mapsto ...`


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
class Excerpt:
    """One line of a formula, and the characters in it that a report points at."""

    text: str
    start: int
    stop: int


@dataclass(frozen=True)
class StepResult:
    """`severity` knows the pitfall rules: a refuted step is an error only outside a pitfall."""

    id: str
    file: str
    line: int
    column: int
    latex: str
    role: str
    verdict: Verdict
    label: str | None = None
    assumes: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()  # LaTeX of the declarations, definitions and substitutions read in
    message: str = ""
    reading: str = ""
    suggestion: str = ""
    counterexample: Instance | None = None
    proof: Proof | None = None
    trial: Trial | None = None
    severity: Severity = "ok"
    undeclared: str = ""  # the name that kept it from being read
    excerpt: Excerpt | None = None
    cell: str = ""  # in a notebook, such as "cell 3, line 2"
    unlocks: int = 0  # how many steps of its page can be read once its suggestion is pasted
    is_guessed: bool = False  # its verdict rests on types that the page does not declare

    @property
    def theorems(self) -> tuple[str, ...]:
        """Keys of the built-in theorems that its proof rests on."""
        return self.proof.theorems if self.proof and self.proof.proved else ()


@dataclass(frozen=True)
class Report:
    steps: tuple[StepResult, ...]
    errors: tuple[str, ...] = ()  # one for each file that could not be read

    @property
    def summary(self) -> dict[Verdict, int]:
        verdicts = [step.verdict for step in self.steps]
        return {verdict: verdicts.count(verdict) for verdict in get_args(Verdict)}

    @property
    def exit_code(self) -> int:
        severities = {step.severity for step in self.steps if step.verdict != "skipped"}
        if self.errors:
            return 2
        if "error" in severities:
            return 1
        return 0 if severities == {"ok"} else 3


_NESTED = {
    "counterexample": Instance,
    "example": Instance,
    "typeset": Instance,
    "proof": Proof,
    "trial": Trial,
    "excerpt": Excerpt,
}


def restore(kind: type, data: dict[str, Any]) -> Any:
    """Undo `dataclasses.asdict` and a passage through JSON."""

    def field(name: str, value: Any) -> Any:
        if name in _NESTED and value is not None:
            return restore(_NESTED[name], value)
        return tuple(value) if isinstance(value, list) else value

    return kind(**{name: field(name, value) for name, value in data.items()})
