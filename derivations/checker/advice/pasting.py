"""A hint for each undeclared name. A declaration is offered only once it was tried on the page."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from derivations.checker.advice.drafting import WHOLE, draft, sizes_in
from derivations.checker.advice.scratch import givens_page
from derivations.checker.advice.starter import blank_definition
from derivations.checker.elaborate.chance import is_moment
from derivations.checker.elaborate.reader import read_steps
from derivations.checker.elaborate.steps import Step
from derivations.checker.pages.model import Block, Formula, Page, Position

CHARACTERS_TO_TRY = 100_000  # over all the declarations that are tried alone
NO_FIT = "declare it in a given: no guess at it fits this page"
_COMMENT = Block("given", Position(0, 0))  # unlike any block of the page

Reading = dict[tuple[int, tuple[int, int]], Step]  # by the `id` of its formula, and its span


class Where(Enum):
    TOP = "probably"
    AFTER = "probably, after the last given above it,"
    NOTATION = "probably, in a --notation file,"


class Hint(NamedTuple):
    text: str
    unlocks: int = 0  # the steps of the page that can be read once it alone is pasted


def hints(page: Page, notation: Sequence[Page]) -> dict[str, Hint]:
    before = _read(page, notation)
    waiting = Counter(filter(None, map(_missing, before.values())))
    drafted = draft([page], notation)
    guesses = {name: drafted.get(name, "") for name, _ in waiting.most_common()}
    guesses = {name: given for name, given in guesses.items() if given and not is_moment(name)}
    found = {name: Hint(_without_a_guess(name, name in drafted)) for name in waiting}
    if not guesses:
        return found
    trial = _Trial(page, notation, before, [given for given in drafted.values() if given])
    offered: dict[str, str] = {}
    for name, given in sorted(guesses.items(), key=lambda item: item[1].endswith(WHOLE)):
        # Declaring a size again would drop the arrays of that size, so it goes with one of them.
        carrier = next((each for each in offered.values() if sizes_in(each, [name])), "")
        if carrier and (hint := trial.hint(name, carrier)):
            found[name] = hint._replace(text=f"{hint.text}, which declares {name} too")
        elif hint := trial.hint(name, given):
            found[name], offered[name] = hint, given
        else:
            found[name] = Hint(NO_FIT)
    return found


def _without_a_guess(name: str, is_drafted: bool) -> str:
    if is_moment(name):
        return r"say what is random, as in <!-- given: $X \text{ a random variable}$ -->"
    if not is_drafted:
        return NO_FIT
    if blank := blank_definition(name):
        return f"define it: <!-- given: ${blank}$ -->"
    return "this sign is not known: write out what it stands for"


class _Trial:
    """Pastes declarations as an author would, and reads the page again."""

    def __init__(
        self, page: Page, notation: Sequence[Page], before: Reading, drafted: Sequence[str]
    ) -> None:
        self.page, self.notation, self.before, self.drafted = page, notation, before, drafted
        length = sum(len(formula.latex) for formula in page.formulas)
        self.reads = CHARACTERS_TO_TRY // (length + 1000)
        self._known: dict[tuple[tuple[str, ...], Where, int], Reading] = {}
        self.where = Where.NOTATION if self._needs_a_file() else Where.TOP

    def hint(self, name: str, given: str) -> Hint | None:
        key, first = next(item for item in self.before.items() if _missing(item[1]) == name)
        above = self._after_the_givens(first.formula)
        for where, at in [(self.where, 0), *[(Where.AFTER, above)] * bool(above)]:
            is_alone = len(self._known) < self.reads  # after that, one reading serves for all
            after = self._pasted([given] if is_alone else self.drafted, where, at * is_alone)
            if is_alone and self._does_harm(after):
                continue
            if key in after and _missing(after[key]) != name and not _misfits(after[key]):
                unlocks = sum(
                    bool(step.problem) and _is_read(after.get(place))
                    for place, step in self.before.items()
                )
                return Hint(f"{where.value} <!-- given: ${given}$ -->", unlocks * is_alone)
        return None

    def _needs_a_file(self) -> bool:
        """In a page with no given, `name = …` defines the name. Its first given ends that."""
        if any(formula.is_given for formula in self.page.formulas):
            return False
        if not any(step.role == "definition" for step in self.before.values()):
            return False
        inside, outside = (self._pasted(self.drafted, each) for each in (Where.TOP, Where.NOTATION))
        return not _keeps(inside, outside)

    def _after_the_givens(self, formula: Formula) -> int:
        """The place after the last given that holds at `formula`, or 0 if there is none."""
        earlier = self.page.formulas[: self.page.formulas.index(formula)]
        places = (
            at
            for at, each in enumerate(earlier, 1)
            if each.is_given
            if all(block in formula.blocks for block in each.blocks if block.kind == "suppose")
        )
        return max(places, default=0)

    def _pasted(self, givens: Iterable[str], where: Where, at: int = 0) -> Reading:
        key = tuple(dict.fromkeys(givens)), where, at
        if key not in self._known:
            page, notation, new = self.page, self.notation, givens_page(key[0])
            if where is Where.NOTATION:
                notation = [*notation, new]
            else:
                around = page.formulas[at - 1].blocks[:-1] if at else ()
                added = [replace(each, blocks=(*around, _COMMENT)) for each in new.formulas]
                page = replace(page, formulas=(*page.formulas[:at], *added, *page.formulas[at:]))
            self._known[key] = _read(page, notation)
        return self._known[key]

    def _does_harm(self, after: Reading) -> bool:
        """It cannot be read itself, has a step refuted by its shape, or costs a step its claim."""
        own = set(map(id, self.page.formulas))
        for place, step in after.items():
            if step.problem and id(step.formula) not in own:
                return True
            if _misfits(step) and not _misfits(self.before.get(place)):
                return True
        claims = {place: step for place, step in self.before.items() if step.claim}
        return not _keeps(after, claims)


def _read(page: Page, notation: Sequence[Page]) -> Reading:
    return {(id(step.formula), step.span): step for step in read_steps(page, notation)}


def _keeps(new: Reading, old: Reading) -> bool:
    """Whether each claim is still one, and each step without a problem is still without."""
    return all(
        place in new and not new[place].problem and (new[place].claim or not step.claim)
        for place, step in old.items()
        if not step.problem
    )


def _missing(step: Step) -> str:
    return step.problem.name if step.problem and step.problem.kind == "undeclared" else ""


def _misfits(step: Step | None) -> bool:
    return bool(step and step.problem and step.problem.kind == "shape")


def _is_read(step: Step | None) -> bool:
    return bool(step and not step.problem and (step.claim or step.role == "definition"))
