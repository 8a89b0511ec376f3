"""The prover's entry point: a proof of a claim, and the fewest assumptions that it rests on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from derivations.checker.evidence import Proof
from derivations.checker.prover import export, goals, hypotheses
from derivations.checker.prover.atoms import Undecided
from derivations.checker.prover.scope import Record, Scope, Universal
from derivations.checker.prover.world import (
    BRIEF_WORK,
    MOST_WORK,
    PATIENCES,
    Impossible,
    Split,
    Store,
    World,
)
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.claims import Assumption, Claim, Lemma
from derivations.checker.tree.printer import to_latex

Premise = Assumption | Lemma


@dataclass(frozen=True)
class _Attempt:
    proved: bool
    premises: Sequence[Premise]
    record: Record
    store: Store

    @property
    def is_complete(self) -> bool:
        return self.proved and not self.record.missing


def prove(claim: Claim, briefly: bool = False) -> Proof:
    best = _search(claim.statement, [*_relevant(claim), *claim.lemmas], briefly)
    if best.proved:
        best = _with_fewer_premises(claim.statement, best)
    proved, record, used = best.proved, best.record, best.premises
    left, right = (export.as_text(side) for side in record.sides) if record.sides else ("", "")
    return Proof(
        proved and not record.vacuous,
        missing=tuple(dict.fromkeys(map(to_latex, _independent(record.missing)))),
        assumes=tuple(p.latex for p in used if isinstance(p, Assumption)),
        cites=tuple(p.label for p in used if isinstance(p, Lemma)),
        vacuous=record.vacuous,
        method=(record.methods or ["normal-form"])[0] if proved else "",
        left=left,
        right=right,
        difference="" if record.residue is None else export.as_text(record.residue),
        obstacle="" if proved else record.obstacle or "the two sides did not reduce to one form",
    )


def _search(statement: tree.Statement, premises: list[Premise], briefly: bool) -> _Attempt:
    """Without the premises and then with them; patiently only where a brief search was cut off."""
    attempts: list[_Attempt] = []
    options, work = ([[], premises] if premises else [premises]), MOST_WORK
    for patience, most in zip(PATIENCES, (BRIEF_WORK, MOST_WORK), strict=True):
        for option in options:
            store = Store(most_work=min(work, most), patience=patience)
            attempts.append(_attempt(statement, option, store))
            work -= store.work
            if attempts[-1].is_complete or attempts[-1].record.vacuous:
                return attempts[-1]
        was_cut_off = store.gave_up or store.work > store.most_work
        options = [premises] if was_cut_off and not briefly else []
    return max(attempts[::-1], key=lambda a: (a.proved, a.proved and -len(a.record.missing)))


def _with_fewer_premises(statement: tree.Statement, best: _Attempt) -> _Attempt:
    enough, patience = best.store.work + PATIENCES[0], best.store.patience
    for premise in best.premises[::-1]:
        fewer = [other for other in best.premises if other is not premise]
        if fewer or patience > PATIENCES[0]:
            other = _attempt(statement, fewer, Store(most_work=enough, patience=patience))
            if other.proved and len(other.record.missing) <= len(best.record.missing):
                best = other
    return best


def _independent(conditions: list[tree.Statement]) -> list[tree.Statement]:
    """Without those that follow from the others."""
    kept = list(dict.fromkeys(conditions))
    for condition in list(kept) if len(kept) <= 4 else ():
        others = [other for other in kept if other is not condition]
        if others:
            implied = tree.Connect("implies", (tree.Connect("and", tuple(others)), condition))
            if _attempt(implied, [], Store(most_work=PATIENCES[0])).is_complete:
                kept = others
    return kept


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


def _attempt(statement: tree.Statement, premises: Sequence[Premise], store: Store) -> _Attempt:
    given = [premise.statement for premise in premises if isinstance(premise, Assumption)]
    universals = tuple(_generalised(p) for p in premises if isinstance(p, Lemma))
    counted = (getattr(node, "function", None) == "factorial" for node in tree.walk(statement))
    record = Record(uses_factorials=any(counted))
    scope = Scope(World(store), record, universals=universals)
    try:
        for symbol in tree.free_symbols(statement, *given):
            scope = hypotheses.introduce(scope, symbol)
        for assumption in given:
            try:
                scope = hypotheses.suppose(scope, assumption)
            except Split:
                continue
        return _Attempt(goals.establish(scope, statement), premises, record, store)
    except Impossible:
        record.vacuous = True
    except (Undecided, Split, RecursionError) as obstacle:
        record.obstacle = (
            str(obstacle) if isinstance(obstacle, Undecided) else "the proof is too long"
        )
    return _Attempt(False, premises, record, store)
