"""The meanings that a step gives to notation on which authors differ."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.checker.elaborate.scope import Context
from derivations.checker.syntax.chains import Link
from derivations.checker.syntax.conventions import USUAL
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.signs import sign_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.chance import law_of
from derivations.checker.tree.claims import Claim
from derivations.checker.tree.errors import unsupported


def usual_meanings(context: Context, link: Link, claim: Claim) -> list[str]:
    """A page may have said otherwise in words that were missed, so a tick shows what it took.

    Raises if it is known to have done so, wherever in the step the sign stands.
    """
    bodies = [meaning.body for meaning in context.work.used if meaning.body]
    parts = (
        part for each in (link.left.syntax, link.right.syntax, *bodies) for part in _factors(each)
    )
    signs = {sign_of(part) for part in parts if not context.scope.named(part.name)}
    for each in context.redefined:
        if each.body is None and each.sign in signs:
            raise unsupported(f"line {each.line} may give its notation a meaning that is not read")
    assumed = [each.statement for each in claim.assumptions]
    random = (each for each in t.free_symbols(claim.statement) if each.random)
    laws = [said.law for each in random if (said := law_of(each, *assumed))]
    laws += [node for node in t.walk(claim.statement) if isinstance(node, t.Law)]
    signs |= {law.key for law in laws}
    return [latex for sign, latex in USUAL.items() if sign in signs]


def _factors(syntax: Syntax) -> Iterator[Syntax]:
    r"""With their scripts: the bars of \|x\|_1 are no sign on their own."""
    yield syntax
    parts = [*syntax.base.parts, *syntax.scripts] if syntax.kind == "scripted" else syntax.parts
    for part in parts:
        yield from _factors(part)
