"""Finding the values for a lemma's variables that the goal suggests."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import islice, zip_longest
from typing import Any

from derivations.checker.tree import nodes as tree

from ..kernel.scope import Universal

Binding = dict[tree.Symbol, tree.Expr]
ROUNDS = (2, 16)  # how many instances of each statement to try at first, and at most


def bindings(
    lemma: Universal, goal: tree.Statement, given: Sequence[tree.Statement]
) -> Iterator[Binding]:
    context = [statement for statement in given if not isinstance(statement, tree.ForAll)]
    free = tree.free_symbols(goal, *context)
    partial = [
        binding
        for roots in ([goal], context)
        for binding in _matches(lemma, roots)
        if set(free).issuperset(s for value in binding.values() for s in tree.free_symbols(value))
    ]

    def completions(binding: Binding) -> Iterator[Binding]:
        missing = next((variable for variable in lemma.variables if variable not in binding), None)
        if missing is None:
            yield binding
            return
        # A value that another variable has already is seldom the one that is meant.
        values = _candidates(missing, partial, free, lemma.are_free)
        for value in sorted(values, key=lambda value: value in binding.values()):
            yield from completions({**binding, missing: value})

    own: list[Binding] = [{v: v for v in lemma.variables}] if lemma.are_free else []
    starts: list[Binding] = [*partial[:1], *own, *partial[1:12], {}]
    seen: list[Binding] = []
    for turn in islice(zip_longest(*map(completions, starts)), ROUNDS[-1]):
        for complete in turn:
            if complete is not None and complete not in seen:
                seen.append(complete)
                yield complete


def _matches(lemma: Universal, roots: Sequence[tree.Statement]) -> list[Binding]:
    """Best first: those under which the largest parts of the lemma stand in the roots."""
    targets = [node for node in tree.walk(*roots) if isinstance(node, tree.Expr | tree.Compare)]
    patterns = tree.walk(lemma.statement) if lemma.variables else ()
    found = []
    for pattern in (node for node in patterns if not isinstance(node, tree.Symbol | tree.Named)):
        for target in (target for target in targets if type(target) is type(pattern)):
            binding: Binding = {}
            if _match(pattern, target, lemma.variables, binding, {}) and binding:
                found.append(((-len(binding), -len(list(tree.walk(pattern)))), binding))
    return [binding for _, binding in sorted(found, key=lambda item: item[0])]


def _candidates(
    variable: tree.Symbol, partial: list[Binding], free: Sequence[tree.Symbol], is_free: bool
) -> list[tree.Expr]:
    matched = [binding[variable] for binding in partial if variable in binding]
    plain = [s for s in free if s.shape == variable.shape and not (s.family or s.parameters)]
    plain = [s for s in plain if s.domain.integer == variable.domain.integer]
    plain.sort(key=lambda symbol: (symbol != variable, symbol.name != variable.name))
    own = [variable] if is_free else []
    early = own if variable in free else []
    return list(dict.fromkeys([*matched[:1], *early, *matched, *own, *plain]))[:4]


def _match(
    pattern: Any,
    target: Any,
    variables: tuple[tree.Symbol, ...],
    binding: Binding,
    renamed: dict[tree.Symbol, tree.Symbol],
) -> bool:
    pattern = tree.unnamed(pattern)
    if isinstance(pattern, tree.Symbol):
        if pattern in variables and isinstance(target, tree.Expr) and target.shape == pattern.shape:
            if isinstance(target, tree.Symbol) and (target.family or target.parameters):
                return False
            return binding.setdefault(pattern, target) is target or _match(
                binding[pattern], target, (), {}, {}
            )
        return renamed.get(pattern, pattern) == tree.unnamed(target)
    target = tree.unnamed(target)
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
