"""One attempt at a claim, from some of its premises. Only this makes a `Proof` that says yes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from derivations.checker.evidence import Proof
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.claims import Assumption, Claim, Lemma
from derivations.checker.tree.printer import to_latex

from . import goals, hypotheses
from .atoms import Undecided
from .scope import ProofScope, Record, Universal
from .state import Impossible, ProofState, Split, Store, TooLarge

Premise = Assumption | Lemma


def attempt(
    statement: tree.Statement, premises: Sequence[Premise], store: Store
) -> tuple[Proof, Record]:
    assumptions = [premise for premise in premises if isinstance(premise, Assumption)]
    lemmas = [premise for premise in premises if isinstance(premise, Lemma)]
    record, proved, vacuous = Record(statement), False, False
    scope = ProofScope(ProofState(store), record, universals=tuple(map(_generalised, lemmas)))
    try:
        for symbol in tree.free_symbols(statement, *(a.statement for a in assumptions)):
            given = hypotheses.introduce(replace(scope, trusting=True), symbol)
            scope = replace(given, trusting=False)
        for assumption in assumptions:
            with suppress(Split):
                scope = hypotheses.suppose(scope, assumption.statement)
        proved = goals.establish(scope, statement)
    except Impossible:
        vacuous = True
    except Undecided as obstacle:
        record.obstacle = str(obstacle)
    except (Split, TooLarge, RecursionError):
        record.obstacle = "the proof is too long"
    proof = Proof(
        proved,
        missing=tuple(dict.fromkeys(map(to_latex, record.missing))),
        assumes=tuple(assumption.latex for assumption in assumptions),
        cites=tuple(lemma.label for lemma in lemmas),
        theorems=tuple(dict.fromkeys(filter(None, scope.state.theorems))) if proved else (),
        vacuous=vacuous,
        method=next(filter(None, record.methods), "normal-form") if proved else "",
        obstacle="" if proved else record.obstacle or "the two sides did not reduce to one form",
    )
    return proof, record


def relevant(claim: Claim) -> list[Assumption]:
    """The assumptions linked to the statement through their symbols. Sizes link nothing."""
    sizes = _structural(claim.statement, *(a.statement for a in claim.assumptions))
    sizes = {size for size in sizes if size.domain.integer}
    reached = set(tree.free_symbols(claim.statement, *(m.claim.statement for m in claim.lemmas)))
    unused = {at: set(tree.free_symbols(a.statement)) for at, a in enumerate(claim.assumptions)}
    while linked := [at for at, own in unused.items() if (own - sizes or own) & reached or not own]:
        reached.update(*map(unused.pop, linked))
    return [assumption for at, assumption in enumerate(claim.assumptions) if at not in unused]


def _structural(*roots: tree.Node) -> set[tree.Symbol]:
    """The symbols that shapes and ranges depend on."""
    frames = [node for node in tree.walk(*roots) if isinstance(node, tree.Axis | tree.Domain)]
    return set(tree.free_symbols(*frames))


def _generalised(lemma: Lemma) -> Universal:
    """It was proved from these assumptions at most, so it holds for all values that meet them."""
    needed = tuple(assumption.statement for assumption in relevant(lemma.claim))
    fixed = _structural(lemma.claim.statement, *needed)
    symbols = tree.free_symbols(lemma.claim.statement)
    variables = tuple(
        s for s in symbols if not (s in fixed or s.family or s.parameters or s.random)
    )
    return Universal(variables, needed, lemma.claim.statement, are_free=True)
