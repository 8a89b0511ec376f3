"""All that the theories add to the kernel, in one place."""

from derivations.checker.tree import nodes as tree

from ..kernel import certificates, lemmas
from ..kernel.state import Rules
from . import (
    arithmetic,
    calls,
    chance,
    comparisons,
    definite,
    derivatives,
    expectations,
    functions,
    induction,
    inequalities,
    integrals,
    limits,
    norms,
    optima,
    outcomes,
    piecewise,
    reductions,
    restating,
    spectra,
    wholes,
)

RULES = Rules(
    readings={
        **arithmetic.READINGS,
        tree.Apply: functions.apply,
        tree.Blocks: piecewise.blocks,
        tree.Call: calls.read,
        tree.Cases: piecewise.cases,
        tree.Derivative: derivatives.read,
        tree.Determinant: definite.read_determinant,
        tree.Eigenvalues: spectra.read,
        tree.Draw: outcomes.read_draw,
        tree.Expectation: expectations.read,
        tree.Integral: integrals.read,
        tree.Inverse: definite.read_inverse,
        tree.Limit: limits.read,
        tree.Norm: norms.read,
        tree.Optimum: optima.read,
        tree.Power: functions.power,
        tree.Reduce: reductions.read,
    },
    suppositions={
        "succ": definite.suppose,
        "succeq": definite.suppose,
        "<": comparisons.suppose_strict,
        ">": comparisons.suppose_strict,
    },
    statements=chance.STATEMENTS,
    moves=frozenset(
        {
            certificates.Factors,
            certificates.Increasing,
            certificates.Outweighs,
            certificates.Products,
            certificates.Subtract,
            chance.AtEachOutcome,
            comparisons.Contradiction,
            comparisons.Directly,
            induction.Induction,
            inequalities.Jensen,
            inequalities.OneSum,
            inequalities.OneTerm,
            inequalities.Tangent,
            lemmas.UseLemmas,
            optima.BestValue,
            optima.OnlyBestPoint,
            optima.SameOptima,
            optima.WithEigenvector,
            optima.ZeroOrNot,
            restating.BeforeTheLimit,
            restating.MultiplyThrough,
            restating.TermByTerm,
            wholes.AsWholes,
        }
    ),
)
