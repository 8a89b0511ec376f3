"""Derivatives by the chain rule, under sums of any length, and abstract smooth functions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from sympy import Add, Expr, Mul, S

from derivations.checker.prover import elementary, matrices, rewriting, signs, sums
from derivations.checker.prover.atoms import Atom, Undecided, Variable, mentions, variables_of
from derivations.checker.prover.rational import normal, reciprocal
from derivations.checker.prover.world import ZERO, World


@dataclass(frozen=True)
class Partial:
    """An abstract function, or a derivative of it. The atom's parts are its arguments, then the
    indices of its value, then those of each entry that it was differentiated by."""

    function: Variable
    arguments: int
    value_indices: int
    by: tuple[tuple[int, int], ...] = ()  # which argument, and how many indices that has


def call(world: World, head: Partial, *parts: Expr) -> Expr:
    """A smooth function's partial derivatives commute, so they are kept in one order."""
    fixed = head.arguments + head.value_indices
    normalised = [normal(part) for part in parts]
    rest = iter(normalised[fixed:])
    slots = [(place, [next(rest) for _ in range(size)]) for place, size in head.by]
    order = rewriting.in_order(normalised[fixed:])
    slots.sort(key=lambda slot: (slot[0], [order.index(index) for index in slot[1]]))
    head = replace(head, by=tuple((place, len(indices)) for place, indices in slots))
    indices = [index for _, own in slots for index in own]
    return rewriting.rewrite(world, world.intern("call", head, *normalised[:fixed], *indices))


# The derivative of each function of one number, from its value and its argument.
_SLOPES: dict[str, Callable[[World, Atom, Expr], Expr]] = {
    "exp": lambda world, value, u: value,
    "log": lambda world, value, u: reciprocal(u),
    "root": lambda world, value, u: value * reciprocal(u) / value.head,
    "abs": lambda world, value, u: value * reciprocal(u),
    "sin": lambda world, value, u: elementary.cos(world, u),
    "cos": lambda world, value, u: -elementary.sin(world, u),
    "arctan": lambda world, value, u: reciprocal(1 + u**2),
    # The caller has required that the point is not at the jump.
    "step": lambda world, value, u: S.Zero,
    "delta": lambda world, value, u: S.Zero,
}


def derivative(world: World, term: Expr, by: Atom) -> Expr:
    """By an entry of a variable, or by the variable of an integral."""
    done: dict[Expr, Expr] = {}

    def varies(part: Expr) -> bool:
        return by.head in variables_of(part) if by.tag == "entry" else mentions(part, by)

    def of(part: Expr) -> Expr:
        if part not in done:
            world.spend()
            done[part] = of_varying(part) if varies(part) else S.Zero
        return done[part]

    def of_varying(part: Expr) -> Expr:
        if part.is_Add:
            return Add(*map(of, part.args))
        if part.is_Mul:
            factors = part.args
            return Add(
                *(Mul(*factors[:k], of(f), *factors[k + 1 :]) for k, f in enumerate(factors))
            )
        if part.is_Pow:
            return part.exp * part.base ** (part.exp - 1) * of(part.base)
        return of_atom(part)

    def of_atom(atom: Atom) -> Expr:
        if atom.tag == by.tag and atom.head == by.head:
            pairs = zip(atom.parts, by.parts, strict=True) if by.tag == "entry" else ()
            return Mul(*(elementary.delta(world, own - other) for own, other in pairs))
        if atom.tag in _SLOPES:
            return _SLOPES[atom.tag](world, atom, atom.body) * of(atom.body)
        if atom.tag == "power" and not varies(atom.parts[1]):
            base, exponent = atom.parts
            return exponent * elementary.raised(world, base, exponent - 1) * of(base)
        if any(varies(end) for index in atom.binds for end in index.parts):
            raise Undecided("a derivative by the end of a range")
        if atom.tag == "sum":
            indices, body = rewriting.opened(world, atom)
            return sums.total(world, indices, of(body))
        if atom.tag == "product":
            indices, body = rewriting.opened(world, atom)
            if not signs.sign(world, body) & ZERO:
                return atom * sums.total(world, indices, of(body) * reciprocal(body))
        if atom.tag == "call":
            return Add(*(of_argument(atom, place) for place in range(atom.head.arguments)))
        if atom.tag in ("inverse", "det"):
            return of_matrix_function(atom)
        raise Undecided(f"no rule for the derivative of a {atom.tag}")

    def of_argument(atom: Atom, place: int) -> Expr:
        argument = atom.parts[place]
        if not varies(argument):
            return S.Zero
        is_table = getattr(argument, "tag", None) == "table"
        indices, value = rewriting.opened(world, argument) if is_table else ((), argument)
        head = replace(atom.head, by=(*atom.head.by, (place, len(indices))))
        return sums.total(world, indices, call(world, head, *atom.parts, *indices) * of(value))

    def of_matrix_function(atom: Atom) -> Expr:
        matrix = atom.body
        (i, j), value = rewriting.opened(world, matrix)
        if atom.tag == "det":  # the caller has required that the matrix is invertible
            return atom * sums.total(
                world, (i, j), matrices.inverse(world, matrix, j, i) * of(value)
            )
        left = matrices.inverse(world, matrix, atom.parts[1], i)
        right = matrices.inverse(world, matrix, j, atom.parts[2])
        return -sums.total(world, (i, j), left * of(value) * right)

    return of(term)
