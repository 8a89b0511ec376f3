"""Every operator: how it is spelled, how far it reaches, and what builds its value."""

from __future__ import annotations

from derivations.checker.elaborate import binders, calculus, optima, reach, standard
from derivations.checker.elaborate.differentials import leibniz
from derivations.checker.elaborate.scope import Operator
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import word_of

_LEIBNIZ = "d/dx"
_TABLE = {
    # spellings: Operator(family, the factors that it takes, the later terms, its builder)
    " ".join(standard.FUNCTIONS): Operator(
        "function", reach.argument, reach.no_terms, standard.call
    ),
    r"\sum": Operator("binder", reach.all_factors, reach.terms_with_name, binders.reduction),
    r"\prod": Operator(
        "binder", reach.up_to_next_product, reach.terms_with_name, binders.reduction
    ),
    "max min": Operator("binder", reach.list_or_objective, reach.terms_with_name, optima.extreme),
    "argmax argmin": Operator("binder", reach.all_factors, reach.all_terms, optima.optimum),
    "sup inf": Operator("binder", reach.all_factors, reach.terms_with_name, optima.optimum),
    "lim": Operator("binder", reach.all_factors, reach.terms_with_name, binders.limit),
    r"\int": Operator("binder", reach.up_to_dx, reach.terms_up_to_dx, binders.integral),
    rf"{_LEIBNIZ} \partial \nabla": Operator(
        "derivative", reach.differentiated, reach.terms_differentiated, calculus.derivative
    ),
}
OPERATORS = {spelling: each for spellings, each in _TABLE.items() for spelling in spellings.split()}


def operator_of(factor: Syntax) -> Operator | None:
    if leibniz(factor.base):
        return OPERATORS[_LEIBNIZ]
    return OPERATORS.get(word_of(factor.name).lower() or factor.name)
