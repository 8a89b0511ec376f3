"""A hint for each undeclared name. A declaration is offered only once it was tried on the page."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from derivations.checker.advice.advise import MACRO
from derivations.checker.advice.drafting import draft, misfits, missing, sizes_in
from derivations.checker.advice.starter import blank_definition
from derivations.checker.advice.terms import tokenized
from derivations.checker.advice.usage import WHOLE
from derivations.checker.elaborate.chance import is_moment
from derivations.checker.elaborate.steps import Step
from derivations.checker.pages.model import Block, Formula, Page, Position
from derivations.checker.pages.scratch import givens_page
from derivations.checker.reading import read_steps
from derivations.checker.syntax.spellings import SIGNS
from derivations.checker.syntax.tokens import Token, tokens_of

CHARACTERS_TO_TRY, PAGES_TO_TRY = 5_000, 1  # together: for all declarations that are tried alone
NO_FIT = "declare it in a given: no guess at it fits this page"
_COMMENT = Block("given", Position(0, 0))  # unlike any block of the page
_GOES_ON = re.compile(r"(?:\\begin\{\w+\*?\}|[\s&])*(?:[=<>]|\\(?:[lg]eq?|approx|iff|implies)\b)")

Reading = dict[tuple[int, tuple[int, int]], Step]  # by the `id` of its formula, and its span


class Where(Enum):
    TOP = "probably"
    AFTER = "probably, after the last given above it,"
    NOTATION = "probably, in a --notation file,"


class Hint(NamedTuple):
    text: str
    unlocks: int = 0  # the steps of the page that can be read once it alone is pasted


def hints(
    page: Page,
    notation: Sequence[Page],
    names: Collection[str] | None = None,
    guesses: Sequence[str] | None = None,
) -> dict[str, Hint]:
    """For `names`, or for all. `guesses` is None if no verdict on the page rests on a guess."""
    before = _read(page, notation)
    waiting = Counter(filter(None, map(missing, before.values())))
    waiting = Counter({name: n for name, n in waiting.items() if names is None or name in names})
    drafted = draft([page], notation, guesses or (), list(before.values()))
    givens = {name: drafted.get(name, "") for name, _ in waiting.most_common()}
    givens = {name: given for name, given in givens.items() if given and not is_moment(name)}
    found = {name: Hint(_without_a_guess(name, name in drafted)) for name in waiting}
    # A page's first given ends its guesses, and `name = …` no longer defines the name.
    is_free = guesses is not None or any(step.role == "definition" for step in before.values())
    is_free = is_free and not any(formula.is_given for formula in page.formulas)
    where = Where.NOTATION if is_free else Where.TOP
    trial = _Trial(page, notation, before, [*filter(None, drafted.values())], where)
    offered: dict[str, str] = {}
    for name, given in sorted(givens.items(), key=lambda item: item[1].endswith(WHOLE)):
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
    """Pastes a declaration as an author would, and reads the formulas that it bears on."""

    def __init__(
        self,
        page: Page,
        notation: Sequence[Page],
        before: Reading,
        drafted: Sequence[str],
        where: Where,
    ) -> None:
        self.page, self.notation, self.before = page, notation, before
        self.drafted, self.where = drafted, where
        self.allowance = CHARACTERS_TO_TRY + PAGES_TO_TRY * _length(page)
        self._defining = {id(s.formula) for s in before.values() if s.role == "definition"}
        self._letters = {id(f): _names(tokens) for f, tokens in tokenized([*notation, page])}

    def hint(self, name: str, given: str) -> Hint | None:
        key, first = next(item for item in self.before.items() if missing(item[1]) == name)

        def passes(after: Reading) -> bool:
            return key in after and missing(after[key]) != name and not misfits(after[key])

        part = self._bearing_on(name, given)
        if _length(part) > self.allowance:
            text = f"{self.where.value} <!-- given: ${given}$ -->"
            return Hint(text) if passes(self._all_pasted) else None
        self.allowance -= _length(part)
        before, above = _read(part, self.notation), _after_the_givens(part, first.formula)
        for where, at in [(self.where, 0), *[(Where.AFTER, above)] * bool(above)]:
            after = self._pasted(part, [given], where, at)
            if passes(after) and not _does_harm(part, before, after):
                unlocks = sum(
                    bool(step.problem) and _is_read(after.get(place))
                    for place, step in self.before.items()
                    if place in before and before[place].problem
                )
                return Hint(f"{where.value} <!-- given: ${given}$ -->", unlocks)
        return None

    @cached_property
    def _all_pasted(self) -> Reading:
        """Past the allowance, one reading serves for all the hints."""
        return self._pasted(self.page, self.drafted, self.where)

    def _bearing_on(self, name: str, given: str) -> Page:
        """The steps that wait for it or could lose by it, with all that declares their names."""
        formulas, own = self.page.formulas, set(_names(tokens_of(given, {})))
        kept = {
            id(step.formula)
            for step in self.before.values()
            if missing(step) in (name, *own)
            or (_is_read(step) and own.intersection(self._named(step.formula)))
        }
        needed: set[str] = set()
        is_continued = False
        for formula in reversed(formulas):
            named = self._named(formula)
            is_defining = id(formula) in self._defining and needed.intersection(named)
            if is_continued or is_defining or formula.is_given or MACRO.search(formula.latex):
                kept.add(id(formula))
            needed.update(named if id(formula) in kept else ())
            is_continued = id(formula) in kept and bool(_GOES_ON.match(formula.latex))
        return replace(self.page, formulas=tuple(f for f in formulas if id(f) in kept))

    def _named(self, formula: Formula) -> list[str]:
        return self._letters.get(id(formula), [])

    def _pasted(self, page: Page, givens: Iterable[str], where: Where, at: int = 0) -> Reading:
        new = givens_page(dict.fromkeys(givens))
        if where is Where.NOTATION:
            return _read(page, [*self.notation, new])
        around = page.formulas[at - 1].blocks[:-1] if at else ()
        added = [replace(each, blocks=(*around, _COMMENT)) for each in new.formulas]
        formulas = (*page.formulas[:at], *added, *page.formulas[at:])
        return _read(replace(page, formulas=formulas), self.notation)


def _names(tokens: Sequence[Token]) -> list[str]:
    """Less the signs, such as ∑ and ℝ."""
    names = (token.text for token in tokens if token.kind == "NAME")
    return [name for name in names if name not in SIGNS and not name.startswith(r"\mathbb")]


def _length(page: Page) -> int:
    return sum(len(formula.latex) for formula in page.formulas)


def _after_the_givens(page: Page, formula: Formula) -> int:
    """The place after the last given that holds at `formula`, or 0 if there is none."""
    places = (
        at
        for at, each in enumerate(page.formulas[: page.formulas.index(formula)], 1)
        if each.is_given
        if all(block in formula.blocks for block in each.blocks if block.kind == "suppose")
    )
    return max(places, default=0)


def _does_harm(page: Page, before: Reading, after: Reading) -> bool:
    """It cannot be read itself, has a step refuted by its shape, or costs a step its claim."""
    own = set(map(id, page.formulas))
    for place, step in after.items():
        if step.problem and id(step.formula) not in own:
            return True
        if misfits(step) and not misfits(before.get(place)):
            return True
    return not all(place in after and after[place].claim for place, s in before.items() if s.claim)


def _read(page: Page, notation: Sequence[Page]) -> Reading:
    return {(id(step.formula), step.span): step for step in read_steps(page, notation)}


def _is_read(step: Step | None) -> bool:
    return bool(step and not step.problem and (step.claim or step.role == "definition"))
