"""Declarations for the names that some pages use without declaring them."""

import re
from collections.abc import Iterable, Sequence

from derivations.checker.advice.usage import WHOLE, Usage
from derivations.checker.elaborate.steps import Step
from derivations.checker.infer import terms
from derivations.checker.pages.model import Formula, Page
from derivations.checker.pages.scratch import givens_page
from derivations.checker.reading import read_steps
from derivations.checker.syntax.grammar import Syntax

ROUNDS = 3  # readings of the pages under a draft


def draft(
    pages: Sequence[Page],
    notation: Sequence[Page] = (),
    guesses: Iterable[str] = (),
    steps: Sequence[Step] | None = None,
) -> dict[str, str]:
    """The given for each name, in an order in which they can stand. Empty if it takes a definition.

    A name is left out if no guess fits. `steps` are those of the pages as they stand.
    """

    def read(*more: Page) -> list[Step]:
        return [step for each in pages for step in read_steps(each, [*notation, *more])]

    steps = read() if steps is None else steps
    if not any(map(missing, steps)):
        return {}
    drafted = _Draft(Usage(pages, notation, guesses), steps)
    drafted.foresee([formula for page in (*notation, *pages) for formula in page.formulas])
    for at in range(ROUNDS):
        is_changed = drafted.add(map(missing, steps)) or not at
        if not (drafted.withdraw_misfits(steps) or is_changed):
            break
        drafted.withdraw_unreadable(notation)
        steps = read(drafted.page())
    drafted.withdraw_misfits(steps)
    return drafted.ordered()


def missing(step: Step) -> str:
    return step.problem.name if step.problem and step.problem.kind == "undeclared" else ""


def misfits(step: Step | None) -> bool:
    return bool(step and step.problem and step.problem.kind == "shape")


def sizes_in(declaration: str, sizes: Iterable[str]) -> list[str]:
    kind = re.split(r"\\in\b| : | in \}", declaration)[1:]
    words = re.findall(r"\\?[A-Za-z]+", kind[0]) if kind and ":=" not in declaration else []
    return [size for size in sizes if size in words and WHOLE not in declaration]


class _Draft:
    def __init__(self, usage: Usage, steps: Sequence[Step]) -> None:
        self.usage, self.steps = usage, steps
        self.givens: dict[str, str] = {}
        self.withdrawn: set[str] = set()  # givens
        self._defined: set[str] = set()  # stems
        self._later = _definitions(steps)
        self._misfits = {(id(step.formula), step.span) for step in steps if misfits(step)}

    def foresee(self, formulas: Sequence[Formula]) -> None:
        """A step tells only of its first undeclared name, but its formula shows the others."""
        free = self.usage.free_terms
        known = {terms.letter_of(e) for f in formulas if f.is_given for e in free(f)}
        waiting = [e for step in self.steps if missing(step) for e in free(step.formula)]
        bodies: dict[str, list[Syntax]] = {}
        for step in self.steps:
            if step.role == "definition" and (left := self.usage.term_named(step.sides[0])):
                own = terms.terms_in(left)
                body = [each for each in free(step.formula) if each not in own]
                bodies.setdefault(terms.stem(left), []).extend(body)
        self._defined = set(bodies)
        for term in waiting:  # it grows
            waiting += bodies.pop(terms.stem(term), [])
            if terms.stem(term) not in self._defined and terms.letter_of(term) not in known:
                if given := self.usage.declaration(term):
                    self.givens.setdefault(str(terms.head_of(term)), given)

    def add(self, names: Iterable[str]) -> bool:
        """Those that the reader asks for. Whether any brings a new given."""
        before = {"", *self.givens.values()}
        for name in filter(None, names):
            later, term = self._later.get(_bare(name), []), self.usage.term_named(name)
            if len(later) == 1:
                self.givens[name] = later[0]
            elif not (later or (term and self._has_defined_kin(term))):
                self.givens.setdefault(name, self.usage.declaration(term) if term else "")
        return not before.issuperset(self.givens.values())

    def _has_defined_kin(self, term: Syntax) -> bool:
        """Declaring Q_j would turn the definition of Q_1 into a false claim."""
        return terms.stem(term) in self._defined and terms.stem(term).endswith("_")

    def withdraw_misfits(self, steps: Sequence[Step]) -> bool:
        """A guess must not refute a step by its shapes. What the page itself states may."""
        count = len(self.withdrawn)
        for step in steps:
            if misfits(step) and (id(step.formula), step.span) not in self._misfits:
                own = {self.usage.declaration(e): e for e in self.usage.free_terms(step.formula)}
                used = [given for given in own if given and given in self.givens.values()]
                if not self.withdrawn.intersection(used):
                    unsure = [given for given in used if not self.usage.entry(own[given]).is_sure]
                    arrays = [given for given in unsure if "}^" in given]
                    self.withdrawn.update(arrays or unsure or used)
        return len(self.withdrawn) > count

    def withdraw_unreadable(self, notation: Sequence[Page]) -> None:
        steps = read_steps(self.page(), notation)
        self.withdrawn |= {s.formula.latex for s in steps if s.problem and not missing(s)}

    def page(self) -> Page:
        return givens_page(dict.fromkeys(filter(None, self.ordered().values())))

    def ordered(self) -> dict[str, str]:
        """Sizes first, with those that only the other givens need. Definitions last."""
        kept = {name: given for name, given in self.givens.items() if given not in self.withdrawn}
        needed = [s for given in kept.values() for s in sizes_in(given, sorted(self.usage.counts))]
        ranked = sorted(kept.items(), key=lambda item: (WHOLE not in item[1], ":=" in item[1]))
        return {size: rf"{size} \in {WHOLE}" for size in needed} | dict(ranked)


def _definitions(steps: Sequence[Step]) -> dict[str, list[str]]:
    """Notes often use a function first, and say what it is afterwards. Several are examples."""
    found: dict[str, list[str]] = {}
    for step in steps:
        left, _, right = step.sides
        head = left.partition("(")[0]
        is_recursive = head in re.findall(r"\w+(?=\()", right)
        if step.role == "definition" and head != left and not is_recursive:
            for name in (left,) if re.search(r"[|,;]|\\mid", left) else (left, head):
                if (given := f"{left} := {right}") not in found.setdefault(_bare(name), []):
                    found[_bare(name)].append(given)
    return found


def _bare(name: str) -> str:
    return re.sub(r"[\s{}]", "", name.replace(r"\mid", "|"))
