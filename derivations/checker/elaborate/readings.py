"""Two usual readings, one answer: a statement is read once for each way through its forks.

Whatever meets a fork asks `Context.fork` which way to go, and goes on as if there were no other.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Literal, TypeVar

from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Claim, UsualReading
from derivations.checker.tree.errors import Unreadable, unsupported
from derivations.checker.tree.sizes import is_whole

MAX_READINGS = 16
_COMMAND = re.compile(r"\\operatorname\{(log|ln|exp|sin|cos|tan|det|max|min)\}")
# equal:     the readings must agree.
# stated:    the same, and one whose shapes do not fit is not dropped, since the page asks for it.
# customary: the first is the manual's, and proves a step; a refutation needs the others too.
# fallback:  the others count only where the shapes of the first do not fit.
Rule = Literal["equal", "stated", "customary", "fallback"]


@dataclass(frozen=True)
class Fork:
    """Equal forks go the same way throughout a step. Each of `ways` says how to ask for it."""

    ways: tuple[str, ...]
    rule: Rule = "equal"
    decidable: bool = True  # if not, the tree has no node for any way but the first


Choices = dict[Fork, int]


@dataclass(frozen=True)
class Path:
    choices: tuple[tuple[Fork, int], ...]
    failed: bool = False  # it fits, and yet could not be read

    @property
    def turns(self) -> list[Fork]:
        return [fork for fork, way in self.choices if way]

    @property
    def rank(self) -> int:
        return sum(fork.rule not in ("equal", "stated") for fork in self.turns)

    @property
    def is_stated(self) -> bool:
        return any(fork.rule == "stated" for fork in self.turns)

    @property
    def decidable(self) -> bool:
        return not self.failed and all(fork.decidable for fork in self.turns)


@dataclass(frozen=True)
class Forked(t.Statement):
    """Never leaves this package: `resolved` takes it out."""

    readings: tuple[tuple[Path, t.Statement], ...]


Read = TypeVar("Read", bound=t.Node)
_TOO_MANY = Fork(
    ("in the commonest way", "in more ways than are tried (add brackets)"), "customary"
)


def explored(read: Callable[[Choices], Read]) -> list[tuple[Path, Read]]:
    """Each reading whose shapes fit, the most usual first."""
    pending: list[Choices] = [{}]
    found: list[tuple[Path, Read]] = []
    errors: list[tuple[Path, Unreadable]] = []
    for choices in islice(pending, MAX_READINGS):
        settled = len(choices)
        try:
            value = read(choices)
            found.append((Path(tuple(choices.items())), value))
        except Unreadable as error:
            if not settled and not error.misfit:
                raise
            errors.append((Path(tuple(choices.items()), True), error))
        made = list(choices.items())
        for place, (fork, _) in enumerate(made[settled:], settled):
            turns = (dict([*made[:place], (fork, way)]) for way in range(1, len(fork.ways)))
            pending += [each for each in turns if Path(tuple(each.items())).rank <= 2]
    if not found:
        firm = (e for p, e in errors if e.kind == "no-claim" or p.is_stated and not e.misfit)
        raise next(firm, errors[0][1])
    failed = [p for p, e in errors if not p.rank and (p.is_stated or not _is_idle(e))]
    if untried := [Path(tuple(each.items())).rank for each in pending[MAX_READINGS:]]:
        failed.append(
            Path(((_TOO_MANY if min(untried) else replace(_TOO_MANY, rule="equal"), 1),), True)
        )
    return _ranked([*found, *((path, found[0][1]) for path in failed)])


def _is_idle(error: Unreadable) -> bool:
    """Whether it shows that nobody could have meant this reading."""
    return bool(error.misfit) or error.kind == "undeclared"


Ranked = TypeVar("Ranked")


def _ranked(found: Sequence[tuple[Path, Ranked]]) -> list[tuple[Path, Ranked]]:
    best = min(path.rank for path, _ in found)
    return [
        (path, value)
        for path, value in sorted(found, key=lambda each: each[0].rank)
        if path.rank == best or all(fork.rule != "fallback" for fork in path.turns)
    ]


def forked(read: Callable[[Choices], t.Statement]) -> t.Statement:
    found = explored(read)
    return Forked(tuple(found)) if found[1:] or not found[0][0].decidable else found[0][1]


def most_usual(statement: t.Statement) -> t.Statement:
    return statement.readings[0][1] if isinstance(statement, Forked) else statement


def only_reading(read: Callable[[Choices], t.Expr]) -> t.Expr:
    """For a value that stands in no statement, and so has no verdicts to compare."""
    found = explored(read)
    best = [path for path, _ in found if path.rank == found[0][0].rank]
    if best[1:] or not best[0].decidable:
        raise _in_doubt(best)
    return found[0][1]


def resolved(claim: Claim) -> Claim:
    """The claim in its most usual reading, with every reading in `readings` if there are more."""
    statements = [claim.statement, *(each.statement for each in claim.assumptions)]
    nodes = [node for statement in statements for node in _forked_in(statement)]
    if not nodes:
        return claim
    bearing = {id(node) for statement in _bearing(statements) for node in _forked_in(statement)}
    found = []
    for picks in product(*(n.readings if id(n) in bearing else n.readings[:1] for n in nodes)):
        met = [path for n, (path, _) in zip(nodes, picks, strict=True) if id(n) in bearing]
        choices = tuple(dict.fromkeys(choice for path in met for choice in path.choices))
        if len(dict(choices)) == len(choices):
            chosen = {id(node): each for node, (_, each) in zip(nodes, picks, strict=True)}
            found.append((Path(choices, any(path.failed for path in met)), chosen))
        if len(found) > 4 * MAX_READINGS:
            break
    if not 0 < len(found) <= 4 * MAX_READINGS:
        raise unsupported("this has too many readings, or no consistent one: add brackets")
    paths, claims = zip(*((p, _chosen(claim, each)) for p, each in _ranked(found)), strict=True)
    best = [path for path in paths if path.rank == paths[0].rank]
    if not all(path.decidable for path in best):
        raise _in_doubt(best)
    readings = tuple(
        UsualReading(_how(path, paths), each if path.decidable else None, path in best)
        for path, each in zip(paths, claims, strict=True)
    )
    return replace(claims[0], readings=readings if readings[1:] else ())


def _forked_in(statement: t.Node) -> Iterator[Forked]:
    if isinstance(statement, Forked):
        yield statement
    elif isinstance(statement, t.Connect | t.ForAll | t.Surely):
        for part in t.children(statement):
            yield from _forked_in(part)


def _bearing(statements: list[t.Statement]) -> list[t.Statement]:
    """The first, and those that share a name with it, directly or not. Sizes are in everything."""
    names = [set(t.free_symbols(each)) for each in statements]
    names = [{name for name in each if not is_whole(name)} or each for each in names]
    reached, before = set(names[0]), 0
    while len(reached) > before:
        before = len(reached)
        reached = reached.union(*(each for each in names if each & reached))
    return [statements[0], *(s for s, own in zip(statements, names, strict=True) if own & reached)]


def _chosen(claim: Claim, chosen: dict[int, t.Statement]) -> Claim:
    def pick(statement: t.Statement) -> t.Statement:
        return t.transform(
            statement, lambda node: node if isinstance(node, t.Expr) else chosen.get(id(node))
        )

    assumptions = tuple(replace(each, statement=pick(each.statement)) for each in claim.assumptions)
    return replace(claim, statement=pick(claim.statement), assumptions=assumptions)


def _how(path: Path, others: Sequence[Path]) -> str:
    turned = {fork for other in others for fork in other.turns}
    ways = [fork.ways[way] for fork, way in path.choices if fork in turned]
    return _COMMAND.sub(r"\\\1", " and ".join(dict.fromkeys(ways))) or "in the commonest way"


def _in_doubt(paths: Sequence[Path]) -> Unreadable:
    ways = ", or ".join(_how(path, paths) for path in paths[:3])
    return unsupported(
        f"this can be read {ways}: write it so that it has one reading that is checked"
    )
