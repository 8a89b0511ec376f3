"""Using what holds for all values: find the values that the goal suggests, and check they fit."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields, replace
from itertools import islice, zip_longest

from derivations.checker.prover import goals, hypotheses, lowering
from derivations.checker.prover.atoms import is_whole
from derivations.checker.prover.rational import normal
from derivations.checker.prover.scope import Scope, Universal
from derivations.checker.tree import nodes as tree

Binding = dict[tree.Symbol, tree.Expr]
ROUNDS = (2, 16)  # how many instances of each statement to try at first, and at most


def instantiate(scope: Scope, goal: tree.Statement, count: int) -> Scope:
    """Changes the world of `scope`."""
    plain = replace(scope, universals=())
    for universal in scope.universals:
        for binding in islice(_bindings(universal, goal, scope.given), count):
            if all(admits(plain, *item) for item in binding.items()):
                needed = (tree.substitute(part, binding) for part in universal.hypotheses)
                if all(_surely(plain, part) for part in needed):
                    plain = _conclude(plain, tree.substitute(universal.statement, binding), goal)
    return replace(plain, universals=())


def _conclude(scope: Scope, statement: tree.Statement, goal: tree.Statement) -> Scope:
    """Take in an instance, following its implications as far as their premises hold."""
    match statement:
        case tree.Connect("and", parts):
            for part in (*parts, *(p for p in parts[::-1] if isinstance(p, tree.Connect))):
                scope = _conclude(scope, part, goal)
            return scope
        case tree.Connect("iff", parts):
            both = (tree.Connect("implies", pair) for pair in (parts, parts[::-1]))
            return _conclude(scope, tree.Connect("and", tuple(both)), goal)
        case tree.Connect("implies", (premise, conclusion)):
            known = conclusion in scope.given or not _surely(scope, premise)
            return scope if known else _conclude(scope, conclusion, goal)
        case tree.ForAll(variables, body) if not all(v.domain.integer for v in variables):
            inner = replace(scope, universals=(Universal(variables, (), body),))
            return instantiate(inner, goal, ROUNDS[0] * 2)
    return replace(hypotheses.suppose(scope, statement), universals=())


def _surely(scope: Scope, statement: tree.Statement) -> bool:
    """Proved with nothing missing, and without a trace in the record."""
    record = replace(scope.record, missing=[], methods=[])
    return (
        goals.establish(replace(scope, record=record, trusting=False), statement)
        and not record.missing
    )


def admits(scope: Scope, symbol: tree.Symbol, value: tree.Expr) -> bool:
    """Whether `value` is defined, and in the range of `symbol`."""
    if value == symbol:
        return True
    domain, conditions = symbol.domain, [tree.Compare("=", value, value)]
    if domain != tree.REALS and value.shape.axes:
        return getattr(lowering.unnamed(value), "domain", None) == domain
    low, high = lowering.finite_ends(domain)
    if low is not None:
        conditions.append(tree.Compare(">" if domain.lower_open else ">=", value, low))
    if high is not None:
        conditions.append(tree.Compare("<" if domain.upper_open else "<=", value, high))
    options = tuple(tree.Compare("=", value, tree.Number(number)) for number in domain.values)
    if not all(
        _surely(scope, c)
        for c in (*conditions, *([tree.Connect("or", options)] if options else []))
    ):
        return False
    reading = replace(scope.branch(), trusting=True)
    return bool(options) or not domain.integer or is_whole(normal(lowering.lower(reading, value)))


def _bindings(
    universal: Universal, goal: tree.Statement, given: tuple[tree.Statement, ...]
) -> Iterator[Binding]:
    """Best first: those under which the largest parts of the statement stand in the goal."""
    variables, context = universal.variables, [g for g in given if not isinstance(g, tree.ForAll)]
    free = tree.free_symbols(goal, *context)
    found: list[tuple[tuple[int, ...], Binding]] = []
    for priority, roots in enumerate(([goal], context)):
        targets = [n for n in tree.walk(*roots) if isinstance(n, tree.Expr | tree.Compare)]
        for pattern in tree.walk(universal.statement):
            if isinstance(pattern, tree.Symbol | tree.Named) or not variables:
                continue
            alike = [target for target in targets if type(target) is type(pattern)]
            for target in alike:
                binding: Binding = {}
                if _match(pattern, target, variables, binding, {}) and binding:
                    if all(
                        set(tree.free_symbols(value)) <= set(free) for value in binding.values()
                    ):
                        size = sum(1 for _ in tree.walk(pattern))
                        found.append(((priority, -len(binding), -size), binding))
    partial = [binding for _, binding in sorted(found, key=lambda item: item[0])]

    def candidates(variable: tree.Symbol) -> list[tree.Expr]:
        matched = [binding[variable] for binding in partial if variable in binding]
        plain = [s for s in free if s.shape == variable.shape and not (s.family or s.parameters)]
        plain = [s for s in plain if s.domain.integer == variable.domain.integer]
        plain.sort(key=lambda symbol: (symbol != variable, symbol.name != variable.name))
        own = [variable] if universal.are_free else []
        early = own if variable in free else []
        return list(dict.fromkeys([*matched[:1], *early, *matched, *own, *plain]))[:4]

    def completions(binding: Binding) -> Iterator[Binding]:
        missing = next((variable for variable in variables if variable not in binding), None)
        if missing is None:
            yield binding
            return
        # A value that another variable has already is seldom the one that is meant.
        for value in sorted(candidates(missing), key=lambda value: value in binding.values()):
            yield from completions({**binding, missing: value})

    own: list[Binding] = [{v: v for v in variables}] if universal.are_free else []
    starts: list[Binding] = [*partial[:1], *own, *partial[1:12], {}]
    seen: list[Binding] = []
    for turn in islice(zip_longest(*map(completions, starts)), ROUNDS[-1]):
        for complete in turn:
            if complete is not None and complete not in seen:
                seen.append(complete)
                yield complete


def _match(
    pattern: object,
    target: object,
    variables: tuple[tree.Symbol, ...],
    binding: Binding,
    renamed: dict[tree.Symbol, tree.Symbol],
) -> bool:
    pattern = lowering.unnamed(pattern)
    if isinstance(pattern, tree.Symbol):
        if pattern in variables and isinstance(target, tree.Expr) and target.shape == pattern.shape:
            if isinstance(target, tree.Symbol) and (target.family or target.parameters):
                return False
            return binding.setdefault(pattern, target) is target or _match(
                binding[pattern], target, (), {}, {}
            )
        return renamed.get(pattern, pattern) == lowering.unnamed(target)
    target = lowering.unnamed(target)
    if type(pattern) is not type(target):
        return False
    if isinstance(pattern, tree.Node):
        renamed = renamed | dict(zip(tree.bound_by(pattern), tree.bound_by(target), strict=False))
        pattern, target = (tuple(getattr(n, f.name) for f in fields(n)) for n in (pattern, target))
    if isinstance(pattern, tuple):
        pairs = zip(pattern, target, strict=False)
        return len(pattern) == len(target) and all(
            _match(*p, variables, binding, renamed) for p in pairs
        )
    return pattern == target
