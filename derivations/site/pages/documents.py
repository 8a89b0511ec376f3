"""A page as the checker read it, joined to what the gate found."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

from derivations.checker import stages
from derivations.checker.elaborate.steps import Name, Step
from derivations.checker.evidence import Instance, StepResult, Verdict
from derivations.checker.pages.model import Formula, Page, Position
from derivations.checker.reading import read_steps
from derivations.gate.report import CheckedStep, PageReport, Restatement
from derivations.site.errors import SiteError
from derivations.site.typeset.macros import definitions
from derivations.site.typeset.rows import Row, outermost, split_rows, tags_and_labels

Macros = tuple[tuple[Position, str], ...]  # each definition, and where it takes effect
_EVIDENCE = ".evidence.html"


@dataclass(frozen=True)
class ShownStep:
    """A step that makes a claim."""

    step: Step
    checked: CheckedStep

    @property
    def id(self) -> str:
        place = self.step.position
        return self.step.id if self.step.label else f"step-{place.line}-{place.column}"

    @property
    def verdict(self) -> str:
        return "pending" if self.checked.is_pending else self.checked.result.verdict

    @property
    def source(self) -> str:
        """As the page writes it, in an environment if it takes several rows."""
        left, right = (re.sub(r"\n\s*", "\n", side) for side in self.step.written)
        written = f"& {left} \\\\\n&{self.step.sides[1]} {right}"
        if written.count(r"\left") != written.count(r"\right") or not (left and right):
            return self.step.latex
        if not any(token[0].startswith("\\\\") for token in outermost(f"{left} {right}")):
            return self.step.latex
        return f"\\begin{{aligned}}\n{written}\n\\end{{aligned}}"

    @property
    def counterexample(self) -> Instance | None:
        """A step that may be no claim at all has one too, but it shows nothing wrong."""
        return self.checked.result.counterexample if self.verdict == "refuted" else None

    @property
    def failing(self) -> bool:
        return bool(self.checked.failures)


@dataclass(eq=False)
class Reading:
    """Finding the formulas is quick. The steps take longer, and a preview may never need them."""

    page: Page
    notation: list[Page]

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return tuple(read_steps(self.page, self.notation))

    @cached_property
    def macros(self) -> Macros:
        return tuple(
            (formula.position(offset) if each is self.page else Position(0, 0), text)
            for each in (*self.notation, self.page)
            for formula in each.formulas
            for offset, text in definitions(formula.latex)
        )

    @cached_property
    def numbers(self) -> dict[str, str]:
        numbers: dict[str, str] = {}
        count = 0
        for rows in (tags_and_labels(f.latex) for f in self.page.formulas if _has_rows(f)):
            tags = [tag for tag, _ in rows if tag]
            count += not tags and any(labels for _, labels in rows)
            for tag, labels in rows:
                numbers |= dict.fromkeys(labels, tag or (tags[-1] if tags else str(count)))
        return numbers


@dataclass(frozen=True)
class Document:
    path: str  # within the docs folder
    url: str  # from the site's root
    source: str
    reading: Reading
    report: PageReport
    notation: tuple[tuple[str, str], ...] = ()  # the text and the name of each file

    @property
    def page(self) -> Page:
        return self.reading.page

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.reading.steps

    @property
    def chapter(self) -> str:
        return self.page.front_matter.get("chapter", "")

    @property
    def evidence_url(self) -> str:
        """Beside the page itself, so that the same relative links serve in both."""
        url = self.url.removeprefix("./")
        return (url.removesuffix(".html") if url.endswith(".html") else f"{url}index") + _EVIDENCE

    @property
    def builds_on(self) -> list[str]:
        names = re.findall(r"\w[\w-]*", self.page.front_matter.get("builds_on", ""))
        return [name.replace("-", "_") for name in names]

    @cached_property
    def title(self) -> str:
        first = (heading.text for heading in self.page.headings if heading.level == 1)
        return next(first, self.page.front_matter.get("title", self.path))

    @cached_property
    def shown(self) -> list[ShownStep]:
        found = self.report.steps
        if self.report.is_pending:
            found += tuple(map(_awaited, self.steps[len(found) :]))
        if [step.latex for step in self.steps] != [each.result.latex for each in found]:
            raise SiteError(
                f"{self.path}: the page or the checker changed while it was being checked; "
                "start again"
            )
        pairs = zip(self.steps, found, strict=True)
        return [
            ShownStep(step, found) for step, found in pairs if found.result.verdict != "skipped"
        ]

    @cached_property
    def shown_in(self) -> dict[Formula, list[ShownStep]]:
        grouped = defaultdict(list)
        for shown in self.shown:
            grouped[shown.step.formula].append(shown)
        return dict(grouped)

    @cached_property
    def rows(self) -> dict[Formula, list[Row]]:
        return {
            formula: split_rows(
                formula.latex, [shown.step.span[0] for shown in self.shown_in.get(formula, ())]
            )
            for formula in self.page.formulas
            if _has_rows(formula)
        }

    @property
    def numbers(self) -> dict[str, str]:
        """What a reference to each label shows: the author's tag, or else the next number."""
        return self.reading.numbers

    def macros_at(self, at: Position | int) -> str:
        """The definitions in force at a place, at the end of a line, or (for 0) of the page."""
        if isinstance(at, int):
            at = Position(at + 1 if at else len(self.source), 0)
        return "".join(text for start, text in self.reading.macros if start < at)

    @cached_property
    def names(self) -> dict[Formula, Name]:
        """The name that each given declares or defines."""
        return {name.given: name for step in self.steps for name in step.names}

    @cached_property
    def summary(self) -> dict[Formula, Restatement]:
        """The results of its summary."""
        formulas = {(f.position().line, f.position().column): f for f in self.page.formulas}
        return {formulas[each.line, each.column]: each for each in self.report.restatements}

    @cached_property
    def restated(self) -> dict[Formula, Formula]:
        """What each result of its summary repeats."""
        return {formula: self.page.formulas[each.origin] for formula, each in self.summary.items()}

    @cached_property
    def anchors(self) -> dict[Formula, str]:
        """An id for each formula that the summary repeats, as it may have no label."""
        return {
            self.page.formulas[r.origin]: f"dv-formula-{r.origin}" for r in self.summary.values()
        }

    def formula_of(self, anchor: str) -> Formula | None:
        """The formula with this label, or with this step."""
        if anchor not in self.numbers and anchor.rpartition("-")[0] not in self.numbers:
            return None
        return next((s.formula for s in self.steps if anchor in (s.id, s.label)), None)

    def heading_above(self, line: int) -> str:
        above = [each.text for each in self.page.headings if each.level > 1 and each.line <= line]
        return above[-1] if above else self.title


def load(
    path: str, url: str, source: str, report: PageReport, notation: tuple[tuple[str, str], ...]
) -> Document:
    """`notation` holds the text and the name of each notation file."""
    return Document(path, url, source, _read(source, path, notation), report, notation)


@lru_cache(maxsize=512)
def _read(source: str, path: str, notation: tuple[tuple[str, str], ...]) -> Reading:
    return Reading(stages.page(source, path), [stages.page(*each) for each in notation])


def _has_rows(formula: Formula) -> bool:
    return formula.display or r"\label" in formula.latex


def _awaited(step: Step) -> CheckedStep:
    verdict: Verdict = "unchecked" if step.claim or step.problem else "skipped"
    at = step.position
    result = StepResult(step.id, "", at.line, at.column, step.latex, step.role, verdict)
    return CheckedStep(result, is_pending=True)
