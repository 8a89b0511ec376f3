"""The prover's entry point: a proof of a claim, and the fewest assumptions that it rests on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from derivations.checker.evidence import Proof
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.bearing import FEW, narrowed
from derivations.checker.tree.claims import Assumption, Claim
from derivations.checker.tree.printer import to_latex

from .export import as_text
from .kernel.claims import Premise, attempt, relevant
from .kernel.scope import Record
from .kernel.state import Store, Tactics
from .tactics.strategy import TACTICS
from .theories.rules import RULES

MOST_WORK = 50_000  # for one claim
BRIEF_WORK = 5_000  # for each of the first attempts at it
PATIENCES = (700, 12_000)  # for one search: every way is tried briefly before any is tried long


@dataclass(frozen=True)
class _Attempt:
    proof: Proof
    record: Record
    premises: Sequence[Premise]
    store: Store

    @property
    def merit(self) -> tuple[bool, int]:
        return self.proof.proved, -len(self.proof.missing) * self.proof.proved

    @property
    def is_complete(self) -> bool:
        return self.merit == (True, 0)


def prove(
    claim: Claim,
    briefly: bool = False,
    tactics: Tactics = TACTICS,
    fails: Callable[[Claim], bool] = lambda claim: False,
) -> Proof:
    """`fails` knows some claims to be false. It only spares searches for fewer assumptions."""
    assumptions = relevant(claim)
    if (narrow := narrowed(replace(claim, assumptions=tuple(assumptions)))) and not fails(narrow):
        proof = prove(narrow, True, tactics, fails)
        if proof.vacuous or (proof.proved and not proof.missing):
            return proof

    def is_hopeless(premises: Sequence[Premise]) -> bool:
        kept = tuple(premise for premise in premises if isinstance(premise, Assumption))
        return len(kept) < len(assumptions) and fails(Claim(claim.statement, kept))

    premises: list[Premise] = [*assumptions, *claim.lemmas]
    best = _search(claim.statement, premises, briefly, tactics, is_hopeless([]))
    if best.proof.proved:
        best = _with_fewer_premises(claim.statement, best, is_hopeless)
    record = best.record
    left, right = map(cache(as_text), record.sides) if record.sides else ("", "")
    return replace(
        best.proof,
        missing=tuple(dict.fromkeys(map(to_latex, _independent(record.missing, tactics)))),
        theorems=(*best.proof.theorems, *claim.theorems) if best.proof.proved else (),
        left=left,
        right=right,
        difference="" if record.residue is None else as_text(record.residue),
    )


def _attempt(statement: tree.Statement, premises: Sequence[Premise], store: Store) -> _Attempt:
    return _Attempt(*attempt(statement, premises, store), premises, store)


def _search(
    statement: tree.Statement,
    premises: list[Premise],
    briefly: bool,
    tactics: Tactics,
    needs_some: bool,
) -> _Attempt:
    """Without the premises and then with them; patiently only where a brief search was cut off."""
    attempts: list[_Attempt] = []
    options, work = ([[], premises] if premises else [premises]), MOST_WORK
    for patience, most in zip(PATIENCES, (BRIEF_WORK, MOST_WORK), strict=True):
        for option in options[::-1] if needs_some else options:
            store = Store(RULES, tactics, min(work, most), patience)
            attempts.append(_attempt(statement, option, store))
            work -= store.work
            if attempts[-1].is_complete or attempts[-1].proof.vacuous:
                return attempts[-1]
        attempts.sort(key=lambda each: bool(each.premises))
        store = attempts[-1].store
        was_cut_off = store.gave_up or store.work > store.most_work
        options = [premises] if was_cut_off and not briefly else []
    return max(attempts[::-1], key=lambda each: each.merit)


def _with_fewer_premises(
    statement: tree.Statement, best: _Attempt, is_hopeless: Callable[[Sequence[Premise]], bool]
) -> _Attempt:
    """A premise stays unless the proof is found again without it, briefly."""
    tactics, patience = best.store.tactics, best.store.patience
    enough = min(best.store.work + PATIENCES[0], BRIEF_WORK)
    pending = [list(best.premises)]
    while pending:
        group = pending.pop()
        fewer = [other for other in best.premises if all(other is not each for each in group)]
        is_due = len(group) == 1 or len(best.premises) > FEW  # of many, halves are dropped at once
        if group and is_due and (fewer or (patience > PATIENCES[0] and len(group) == 1)):
            drops_lemmas = not any(isinstance(each, Assumption) for each in group)
            if drops_lemmas or not (best.is_complete and is_hopeless(fewer)):
                other = _attempt(statement, fewer, Store(RULES, tactics, enough, patience))
                if other.merit >= best.merit:
                    best = other
                    continue
        if len(group) > 1:
            pending += [group[: len(group) // 2], group[len(group) // 2 :]]
    return best


def _independent(conditions: list[tree.Statement], tactics: Tactics) -> list[tree.Statement]:
    """Without those that follow from the others. One always stays."""
    kept = list(dict.fromkeys(conditions))
    for condition in list(kept) if len(kept) <= 4 else ():
        if others := [other for other in kept if other is not condition]:
            implied = tree.Connect("implies", (tree.Connect("and", tuple(others)), condition))
            if _attempt(
                implied, [], Store(RULES, tactics, PATIENCES[0], PATIENCES[-1])
            ).is_complete:
                kept = others
    return kept
