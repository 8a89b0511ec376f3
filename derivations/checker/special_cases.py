"""A step with a counterexample may be meant for a special case, of which the prose speaks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, permutations
from typing import NamedTuple

from derivations.checker.sampler.trial import fails_at_once, sample
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Assumption, Claim, Unstated
from derivations.checker.tree.constructors import Algebra
from derivations.checker.tree.traits import OF_A_COUNT, OF_ONE, OF_TWO, VALUES, Trait, is_centred

_MOST_CASES = 12  # for one trait
_FIRST_SERIAL = -1_000_000  # those of a page are positive


class Case(NamedTuple):
    words: str  # they complete "it holds if"
    statements: Sequence[t.Statement]


def excuse(claim: Claim, unstated: Sequence[Unstated]) -> str:
    """The first such case in which the claim holds, as a doubt. Empty if there is none."""
    algebra = Algebra(_FIRST_SERIAL)
    for each in unstated:
        cases = islice(_cases(algebra, claim.statement, each), _MOST_CASES)
        if case := next((case for case in cases if _holds(claim, case)), None):
            source = f"“{each.said}” in line {each.line}" if each.trait else f"line {each.line}"
            return (
                f"it does if {case.words}, as {source} may mean: state that as a formula in a given"
            )
    return ""


def _holds(claim: Claim, case: Case) -> bool:
    added = tuple(Assumption("", statement) for statement in case.statements)
    narrowed = replace(claim, assumptions=(*claim.assumptions, *added))
    return not fails_at_once(narrowed) and sample(narrowed, example=False).outcome == "holds"


def _cases(algebra: Algebra, statement: t.Statement, said: Unstated) -> Iterator[Case]:
    names = [each for each in t.free_symbols(statement) if not each.parameters]
    if said.statements:
        yield Case(said.said, said.statements)
    elif said.value:
        yield from _with_a_value(algebra, names, said.said, said.value)
    elif said.trait in VALUES:
        yield from _with_a_value(algebra, names, *VALUES[said.trait])
    elif said.trait in OF_A_COUNT:
        for name in (each for each in names if _is_single(each) and _counts(each)):
            for words, build in OF_A_COUNT[said.trait].items():
                yield Case(f"${name.name}$ {words}", [build(algebra, name)])
    else:
        # A trait that the givens allow only in one dimension is not what the page means.
        sizes = t.free_symbols(*(each.shape for each in names))
        roomy = [t.Compare(">", each, t.ONE) for each in sizes]
        for words, statements in _with_a_trait(algebra, statement, names, said.trait):
            yield Case(words, [*statements, *roomy])


def _with_a_value(
    algebra: Algebra, names: Sequence[t.Symbol], words: str, value: t.Expr
) -> Iterator[Case]:
    """A step in one name is not meant for one value of it."""
    for name in names if names[1:] else ():
        own = algebra.shaped(value, name.shape)
        is_free = _is_single(name) and not _counts(name) and name not in t.free_symbols(value)
        if is_free and own.shape == name.shape:
            yield Case(f"${name.name}$ is {words}", [t.Compare("=", name, own)])


def _with_a_trait(
    algebra: Algebra, statement: t.Statement, names: Sequence[t.Symbol], trait: str
) -> Iterator[Case]:
    """Each name alone, then all of them, then each pair."""
    random = [each for each in names if each.random]
    if trait == "independent" and random:
        apart = [t.Independent(((each,),)) for each in random if each.family]
        apart += [t.Independent(tuple((each,) for each in random))] if random[1:] else []
        yield Case(f"{_listed(random)} are independent", apart)
    if trait == "confined" and (strictly := _strictly(statement)) and not random:
        yield Case("its names keep to some range", [strictly])
    for words, build in OF_ONE.get(trait, {}).items():
        found = {n: _said_of(algebra, n, statement, build) for n in names if not _counts(n)}
        said = {name: each for name, each in found.items() if each}
        yield from (Case(f"${name.name}$ {words}", [each]) for name, each in said.items())
        if len(said) > 1:
            yield Case(f"each of {_listed(list(said))} {words}", list(said.values()))
    for words, tie in OF_TWO.get(trait, {}).items():
        for a, b in (permutations if trait == "ordered" else combinations)(names, 2):
            are_alike = a.shape == b.shape and _counts(a) == _counts(b)
            if are_alike and _is_single(a) and _is_single(b) and (tied := tie(algebra, a, b)):
                yield Case(f"${a.name}$ and ${b.name}$ {words}", [tied])


def _strictly(statement: t.Statement) -> t.Statement | None:
    """Of a bound. One that is the wrong way round holds strictly nowhere."""
    if not isinstance(statement, t.Compare) or statement.relation[0] not in "<>":
        return None
    return replace(statement, relation="<" if statement.relation[0] == "<" else ">")


def _is_single(name: t.Symbol) -> bool:
    return not (name.family or name.random)


def _counts(name: t.Symbol) -> bool:
    return name.domain.integer and not name.random


def _listed(names: Sequence[t.Symbol]) -> str:
    return ", ".join(f"${each.name}$" for each in names)


def _said_of(
    algebra: Algebra, name: t.Symbol, statement: t.Statement, build: Trait
) -> t.Statement | None:
    """Of a name, or of each member of a family. A family of numbers counts as a vector."""
    indices = tuple(map(algebra.index, _ranges(name, statement)))
    if len(indices) < len(name.family) or (name.random and build is not is_centred):
        return None
    member: t.Symbol | t.Member = t.Member(name, indices) if indices else name
    if name.random:
        outcome = algebra.symbol("outcome")
        mean = t.Expectation(outcome, t.Draw(member, outcome))
        said: t.Statement | None = algebra.compare("=", mean, t.ZERO)
    elif len(indices) == 1 and not name.shape.axes:
        return build(algebra, t.Table(indices[0], None, member))
    elif len(indices) == 1 and build is is_centred:
        return algebra.compare("=", t.Reduce("sum", indices[0], member), t.ZERO)
    else:
        said = build(algebra, member)
    return t.ForAll(indices, said) if said and indices else said


def _ranges(name: t.Symbol, statement: t.Statement) -> list[t.Axis]:
    """Of a family: as stated, or else as the statement runs through it."""
    members = [n for n in t.walk(statement) if isinstance(n, t.Member) and n.family == name]
    found = []
    for place, stated in enumerate(name.family):
        indices = (each.indices[place] for each in members)
        runs = (i for i in indices if isinstance(i, t.Symbol) and i.domain.lower and i.domain.upper)
        found.append(stated or next(map(t.axis_of, runs), None))
    return [axis for axis in found if axis]
