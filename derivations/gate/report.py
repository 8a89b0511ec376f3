"""What a run of the gate found. Plain data only."""

from dataclasses import dataclass, field
from typing import Literal

from derivations.checker.evidence import StepResult
from derivations.reports.findings import harmless

Kind = Literal["result", "theorem", "update", "definition", "assumption"]


@dataclass(frozen=True)
class Function:
    """A chapter's function, and where it stands in its module."""

    module: str  # such as "derivations.chapters.sigmoid.numeric"
    name: str
    file: str
    line: int
    last_line: int


@dataclass(frozen=True)
class Comparison:
    """A chapter's function against the page.

    `apart`: this line is not the function's quantity, as after an inequality or a wrong step.
    """

    outcome: Literal["agrees", "fails", "apart"]
    function: Function | None = None
    message: str = ""
    result: str = ""  # symbolic: what the function returned, as SymPy prints it
    line: str = ""  # symbolic: the line it was proved equal to, as plain text
    points: int = 0  # numeric: how many were tried
    largest_error: float = 0.0  # numeric: relative to the size of the values


@dataclass(frozen=True)
class CheckedStep:
    result: StepResult
    symbolic: Comparison | None = None  # None without chapter modules, or when skipped
    numeric: Comparison | None = None
    excuse: str = ""  # why `tested` is enough here
    failures: tuple[str, ...] = ()
    is_pending: bool = False  # in a preview: `result` has no verdict yet


@dataclass(frozen=True)
class Restatement:
    """An equation in a summary, and the step, derivation, update or given that it repeats."""

    latex: str
    line: int
    column: int
    anchor: str  # a step's id, or a label; empty for a given, and for an update without a label
    kind: Kind
    origin: int  # the formula that it repeats, counted among those of the page from 0


@dataclass(frozen=True)
class Failure:
    file: str
    line: int
    message: str
    step: str = ""  # its id, when one step is at fault

    def __str__(self) -> str:
        lines = f"{self.file}:{self.line}: {self.message}".split("\n")
        return "\n".join(map(harmless, lines))


@dataclass(frozen=True)
class PageReport:
    file: str
    chapter: str | None = None
    steps: tuple[CheckedStep, ...] = ()  # all that the page reads as, in order, skipped ones too
    restatements: tuple[Restatement, ...] = ()
    failures: tuple[Failure, ...] = ()  # those of its steps too
    is_pending: bool = False  # in a preview: then `steps` may stop short


@dataclass(frozen=True)
class GateReport:
    pages: dict[str, PageReport] = field(default_factory=dict)  # by path within the docs folder
    failures: tuple[Failure, ...] = ()  # every one
    output: str = ""  # what pytest printed

    @property
    def passed(self) -> bool:
        return not self.failures
