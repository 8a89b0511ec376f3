"""What a page may mean to assume. No proof uses it, and no counterexample may go against it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from derivations.checker.elaborate.scope import Fact, Meaning, Scope
from derivations.checker.pages.model import Formula
from derivations.checker.syntax.chains import Side
from derivations.checker.syntax.runs import letters


@dataclass(frozen=True)
class Hint(Fact):
    side: Side | None = None  # none if it has no reading
    until: int | None = None  # the last paragraph that it bears on
    in_words: bool = False  # as "symmetric" is, until a formula says the same


def without(scope: Scope, is_stale: Callable[[Hint], object]) -> Scope:
    kept = (fact for fact in scope.facts if not (isinstance(fact, Hint) and is_stale(fact)))
    return replace(scope, facts=tuple(kept))


def hinted(scope: Scope, hint: Hint) -> Scope:
    """A hint replaces an earlier one about the same letters."""
    own = letters(hint.side.tokens) if hint.side else None
    names = hint.uses.union(*(meaning.uses for meaning in hint.uses if not meaning.symbol))
    scope = without(scope, lambda old: old.side and letters(old.side.tokens) == own)
    return scope.knowing(replace(hint, uses=names))


def hints_on(scope: Scope, used: frozenset[Meaning], formula: Formula) -> list[Hint]:
    found = (fact for fact in scope.facts if isinstance(fact, Hint) and fact.uses & used)
    return [hint for hint in found if hint.until is None or formula.paragraph <= hint.until]
