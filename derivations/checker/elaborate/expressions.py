"""Syntax -> typed expressions. Composes the readers, and hands them to each context."""

from __future__ import annotations

from derivations.checker.elaborate import dots, redefined
from derivations.checker.elaborate.operators import operator_of
from derivations.checker.elaborate.products import product
from derivations.checker.elaborate.reach import regrouped
from derivations.checker.elaborate.readings import only_reading
from derivations.checker.elaborate.scope import Context, Readers, Scope
from derivations.checker.elaborate.statements import statement
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import Algebra
from derivations.checker.tree.errors import Unreadable


def new_context(index_letters: frozenset[str]) -> Context:
    return Context(Readers(expression, statement, operator_of), Scope(), Algebra(), index_letters)


def expression(context: Context, syntax: Syntax) -> t.Expr:
    try:
        if context.choices is None:
            return only_reading(lambda choices: context.choosing(choices).read(syntax))
        context.work.spend()
        if syntax.kind == "sum":
            return _sum(context, syntax)
        return product(context, syntax.listed("product"))
    except Unreadable as error:
        error.offset = syntax.start if error.offset is None else error.offset
        raise


def _sum(context: Context, syntax: Syntax) -> t.Expr:
    terms, negated = [], False
    context, parts = dots.summed(context, syntax.parts)
    for part in regrouped(context, parts):
        if part.kind == "sign":
            if part.text not in "+-":
                raise Unreadable("unsupported", f"{part.text} is not read here", part.start)
            negated ^= part.text == "-"
        else:
            term = context.read(part)
            terms.append(t.Negate(term) if negated else term)
            negated = False
    signs = [part.text for part in parts if part.kind == "sign"]
    return redefined.between(context, signs, terms) or context.algebra.add(terms, context.spreading)
