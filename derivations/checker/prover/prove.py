"""The prover's entry point: a proof of a claim, and the fewest assumptions that it rests on."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.checker.evidence import Proof
from derivations.checker.notation import tree
from derivations.checker.notation.printer import to_latex
from derivations.checker.notation.steps import Assumption, Claim, Lemma
from derivations.checker.prover import export, goals, hypotheses
from derivations.checker.prover.atoms import Undecided
from derivations.checker.prover.scope import Record, Scope, Universal
from derivations.checker.prover.world import Impossible, Split, World

Premise = Assumption | Lemma


def prove(claim: Claim) -> Proof:
    premises: list[Premise] = [*_relevant(claim), *claim.lemmas]
    proved, record = _attempt(claim.statement, [])
    used: list[Premise] = []
    if premises and not (proved and not record.missing):
        helped, best = _attempt(claim.statement, premises)
        if helped or not proved:
            proved, record, used = helped, best, premises
        for premise in used[::-1] if proved and len(premises) > 1 else ():
            fewer = [other for other in used if other is not premise]
            still, other = _attempt(claim.statement, fewer) if fewer else (False, record)
            if still and len(other.missing) <= len(record.missing):
                record, used = other, fewer
    left, right = (export.as_text(side) for side in record.sides) if record.sides else ("", "")
    return Proof(
        proved and not record.vacuous,
        missing=tuple(dict.fromkeys(map(to_latex, record.missing))),
        assumes=tuple(p.latex for p in used if isinstance(p, Assumption)),
        cites=tuple(p.label for p in used if isinstance(p, Lemma)),
        vacuous=record.vacuous,
        method=(record.methods or ["normal-form"])[0] if proved else "",
        left=left,
        right=right,
        difference="" if record.residue is None else export.as_text(record.residue),
        obstacle="" if proved else record.obstacle or "the two sides did not reduce to one form",
    )


def _relevant(claim: Claim) -> list[Assumption]:
    """The assumptions linked to the statement through their symbols. Sizes link nothing."""
    sizes = _structural(claim.statement, *(a.statement for a in claim.assumptions))
    reached = set(tree.free_symbols(claim.statement, *(m.claim.statement for m in claim.lemmas)))
    chosen: list[Assumption] = []
    for _ in claim.assumptions:
        for assumption in (a for a in claim.assumptions if a not in chosen):
            own = set(tree.free_symbols(assumption.statement))
            if (
                {s for s in own if not (s in sizes and s.domain.integer)} or own
            ) & reached or not own:
                chosen.append(assumption)
                reached |= own
    return [assumption for assumption in claim.assumptions if assumption in chosen]


def _structural(*roots: tree.Node) -> set[tree.Symbol]:
    """The symbols that shapes and ranges depend on."""
    frames = [node for node in tree.walk(*roots) if isinstance(node, tree.Axis | tree.Domain)]
    return set(tree.free_symbols(*frames))


def _generalised(lemma: Lemma) -> Universal:
    needed = tuple(assumption.statement for assumption in _relevant(lemma.claim))
    fixed = _structural(lemma.claim.statement, *needed)
    symbols = tree.free_symbols(lemma.claim.statement)
    variables = tuple(s for s in symbols if not (s in fixed or s.family or s.parameters))
    return Universal(variables, needed, lemma.claim.statement, are_free=True)


def _attempt(statement: tree.Statement, premises: Sequence[Premise]) -> tuple[bool, Record]:
    given = [premise.statement for premise in premises if isinstance(premise, Assumption)]
    universals = tuple(_generalised(p) for p in premises if isinstance(p, Lemma))
    counted = (getattr(node, "function", None) == "factorial" for node in tree.walk(statement))
    record = Record(uses_factorials=any(counted))
    scope = Scope(World(), record, universals=universals)
    try:
        for symbol in tree.free_symbols(statement, *given):
            scope = hypotheses.introduce(scope, symbol)
        for assumption in given:
            try:
                scope = hypotheses.suppose(scope, assumption)
            except Split:
                continue
        return goals.establish(scope, statement), record
    except Impossible:
        record.vacuous = True
    except (Undecided, Split, RecursionError) as obstacle:
        record.obstacle = (
            str(obstacle) if isinstance(obstacle, Undecided) else "the proof is too long"
        )
    return False, record
