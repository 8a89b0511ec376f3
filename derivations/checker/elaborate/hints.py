"""What a page may mean to assume. No proof uses it, and no counterexample may go against it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derivations.checker.elaborate.scope import Fact, Meaning, Scope
from derivations.checker.pages.model import Formula
from derivations.checker.syntax.chains import Side
from derivations.checker.syntax.runs import letters
from derivations.checker.tree import nodes as t


@dataclass(frozen=True)
class Hint(Fact):
    side: Side | None = None  # none if it has no reading
    until: int | None = None  # the last paragraph that it bears on
    said: str = ""  # the words that are not understood
    is_faint: bool = False  # they may only name something, so a labelled step is taken as it stands
    traits: int = 0  # how many formulas would say the same; 0 if none can

    @property
    def doubt(self) -> str:
        if not self.said:
            return f"it may rest on what line {self.line} says"
        return f"the test could not heed “{self.said}” in line {self.line}, on which it may rest"


def hinted(scope: Scope, hint: Hint) -> Scope:
    """A hint replaces an earlier one about the same letters."""
    own = letters(hint.side.tokens) if hint.side else None
    names = hint.uses.union(*(meaning.uses for meaning in hint.uses if not meaning.symbol))
    old = [f for f in scope.facts if isinstance(f, Hint) and f.side]
    stale = {id(each) for each in old if each.side and letters(each.side.tokens) == own}
    kept = tuple(fact for fact in scope.facts if id(fact) not in stale)
    return replace(scope, facts=kept).knowing(replace(hint, uses=names))


def hints_on(scope: Scope, used: frozenset[Meaning], formula: Formula) -> list[Hint]:
    found = (fact for fact in scope.facts if isinstance(fact, Hint) and fact.uses & used)
    current = (hint for hint in found if hint.until is None or formula.paragraph <= hint.until)
    return [hint for hint in current if not 0 < hint.traits <= _formulas_for(hint, scope)]


def _formulas_for(hint: Hint, scope: Scope) -> int:
    """How many givens may say what its words do: beside it, or of its names alone, as A = A^T."""
    symbols, count = {each.symbol for each in hint.uses}, 0
    for fact in scope.facts:
        said = fact.assumption.statement if fact.assumption else None
        if isinstance(said, t.Compare) and said.relation.startswith(("=", "succ")):
            own = {each for each in t.free_symbols(said) if not each.domain.integer}
            count += bool(own & symbols) and (own <= symbols or fact.line == hint.line)
    return count
