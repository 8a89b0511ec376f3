"""With θ ~ Beta(a, b) and y | θ ~ Ber(θ), the law p(θ | y) is a formula."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from derivations.checker.elaborate.laws.tables import product
from derivations.checker.elaborate.laws.terms import (
    Event,
    LawName,
    Mass,
    Over,
    Size,
    Value,
    has_laws,
    variable_named,
)
from derivations.checker.tree import densities
from derivations.checker.tree import nodes as t
from derivations.checker.tree.chance import draws, has_chance, law_of
from derivations.checker.tree.claims import Claim
from derivations.checker.tree.constructors import Algebra
from derivations.checker.tree.errors import unsupported
from derivations.checker.tree.sizes import number

_INFINITY = t.Constant("infinity")
Values = Mapping[t.Symbol, t.Expr]  # of random names


class _Undetermined(Exception):
    """The givens do not tell this law, so it stays abstract."""


def density_of(algebra: Algebra, law: t.Law, at: t.Expr, is_inside: bool) -> t.Expr:
    """`is_inside` if the point surely lies in the law's support."""
    if law.variable:
        value = t.substitute(law.parameters[0], {law.variable: at})
        tests = () if is_inside else densities.within(at, law.variable.domain)
        return t.Cases(((t.Connect("and", tuple(tests)), value),), t.ZERO) if tests else value
    if is_inside:
        return densities.LAWS[law.key].formula(algebra, at, *law.parameters)
    return densities.density(algebra, law.key, at, law.parameters)


def with_named_laws(algebra: Algebra, claim: Claim) -> tuple[Claim, tuple[str, ...]] | None:
    """The claim with each p written out, and the givens that say how. None if they do not."""
    statements = [each.statement for each in claim.assumptions]
    random = [each for each in t.free_symbols(*statements) if each.random and not each.family]
    laws = {name: own for name in random if (own := law_of(name, *statements))}
    if not laws or has_laws(*statements):
        return None
    model = _Model(algebra, laws)
    try:
        statement = model.written(claim.statement, {})
    except _Undetermined:
        return None
    if has_chance(statement) or has_laws(statement):
        return None
    kept, used = [], []
    for given in claim.assumptions:
        said = given.statement
        parts = said.parts if isinstance(said, t.Connect) and said.connective == "and" else (said,)
        kept += [replace(given, statement=each) for each in parts if not has_chance(each)]
        if any(each not in laws.values() and has_chance(each) for each in parts):
            if not isinstance(said, t.Independent):
                return None
        used += [given.latex] * any(laws[name] in parts for name in model.used)
    return replace(claim, statement=statement, assumptions=tuple(kept)), tuple(used)


@dataclass
class _Model:
    algebra: Algebra
    laws: Mapping[t.Symbol, t.Distributed]

    def __post_init__(self) -> None:
        self.names = {variable_named(each.name): each for each in self.laws}
        self.used: set[t.Symbol] = set()

    def written(self, root: t.AnyNode, bound: Mapping[t.Symbol | str, t.Expr]) -> t.AnyNode:
        def rule(node: t.Node) -> t.Node | None:
            match node:
                case t.Surely(outcome, body):
                    found = {each: _plain(each.symbol) for each in draws(outcome, body)}
                    if any(each.symbol not in self.laws for each in found):
                        raise _Undetermined
                    free = t.transform(
                        body, lambda n: found.get(n) if isinstance(n, t.Draw) else None
                    )
                    return self.written(free, bound)
                case Mass():
                    return self._mass(node, bound)
                case Over():
                    return self._over(node, bound)
                case Size() | LawName():
                    raise _Undetermined
            return bound.get(node) if isinstance(node, t.Symbol) else None

        return t.transform(root, rule)

    def _over(self, over: Over, bound: Mapping[t.Symbol | str, t.Expr]) -> t.Expr:
        name = self.names.get(over.variable)
        if name is None or over.index or over.kind not in ("sum", "integral", "mean"):
            raise _Undetermined
        if over.kind != "mean" and (over.kind == "sum") != _is_discrete(name):
            raise _Undetermined
        if not has_laws(over.body):
            raise _Undetermined
        value = self._fresh(name)
        body = self.written(over.body, {**bound, over.value: value, over.value.name: value})
        return _total(value, body)

    def _fresh(self, name: t.Symbol) -> t.Symbol:
        domain = name.domain
        if name.shape.axes:
            raise _Undetermined
        if domain.values:
            domain = t.Domain(True, number(min(domain.values)), number(max(domain.values)))
        elif domain.integer:
            domain = replace(domain, upper=domain.upper or _INFINITY)
        return self.algebra.symbol(name.name, domain=domain)

    def _mass(self, mass: Mass, bound: Mapping[t.Symbol | str, t.Expr]) -> t.Expr:
        if mass.law.letter != "p" or mass.law.tag or mass.law.member:
            raise _Undetermined
        settings: dict[str, t.Expr] = {}  # of parameters, which may be varied

        def valued(parts: Sequence[Value | Event], are_targets: bool) -> dict[t.Symbol, t.Expr]:
            found = {}
            for each in parts:
                if isinstance(each, Event) or each.sample:
                    raise _Undetermined
                at = self.written(each.value, bound) if each.value else bound.get(each.spelling)
                if name := self.names.get(each.variable):
                    found[name] = at or _plain(name, each.spelling)
                elif are_targets or at is None or has_chance(at):
                    raise _Undetermined
                else:
                    settings[each.variable] = at
            return found

        targets, given = (
            valued(mass.targets, True),
            valued((*mass.given, *mass.law.parameters), False),
        )
        value = self._conditional(targets, given)
        symbols = (each for each in t.free_symbols(*(self.laws[n].law for n in self.used)))
        named = {s: settings[key] for s in symbols if (key := variable_named(s.name)) in settings}
        every = t.free_symbols(*(each.law for each in self.laws.values()))
        if not set(settings) <= {variable_named(each.name) for each in every}:
            raise _Undetermined  # the a of p(x; a) may be a value of any parameter
        ends = t.free_symbols(*(each.domain for each in self.used))
        if any(named.get(each, each) != each for each in ends):
            raise unsupported("a law is not read at other values of the ends of its support")
        return t.substitute(value, named)

    def _conditional(self, targets: Values, given: Values) -> t.Expr:
        (first, *others), values = targets, {**targets, **given}
        if not others and set(given) == self._parents(first):
            return self._factor(first, values)
        return t.Divide(self._joint(values), self._joint(given)) if given else self._joint(values)

    def _parents(self, name: t.Symbol) -> set[t.Symbol]:
        if name not in self.laws:
            raise _Undetermined
        return {each.symbol for each in self.laws[name].given}

    def _factor(self, name: t.Symbol, values: Values) -> t.Expr:
        self.used.add(name)
        said, at = self.laws[name], values[name]
        law = t.transform(said.law, lambda n: values[n.symbol] if isinstance(n, t.Draw) else None)
        support = (
            said.law.variable.domain
            if said.law.variable
            else (densities.LAWS[law.key].support(*said.law.parameters))
        )
        is_own = isinstance(at, t.Symbol) and at.name.lower().rstrip("'") == name.name.lower()
        is_own = is_own and isinstance(at, t.Symbol) and _is_within(at.domain, name.domain)
        return density_of(self.algebra, law, at, is_own and not has_chance(support))

    def _joint(self, values: Values) -> t.Expr:
        """Only where each law is given once all earlier names are known: nothing is assumed."""
        names = set(values).union(*map(self._parents, values))
        order = sorted(names, key=lambda name: (len(self._parents(name)), name.serial))
        if any(self._parents(name) != set(order[:at]) for at, name in enumerate(order)):
            raise _Undetermined
        hidden = {name: self._fresh(name) for name in order if name not in values}
        body = product([self._factor(name, {**values, **hidden}) for name in order])
        for value in reversed(hidden.values()):
            body = _total(value, body)
        return body


def _plain(name: t.Symbol, spelling: str = "") -> t.Symbol:
    """Any value that a random name can take."""
    return t.Symbol(spelling or name.name, 0, name.form, name.domain)


def _is_discrete(name: t.Symbol) -> bool:
    return name.domain.integer or bool(name.domain.values)


def _is_within(own: t.Domain, support: t.Domain) -> bool:
    if support.values and own.integer:
        return (own.lower, own.upper) == (number(min(support.values)), number(max(support.values)))
    return support in (own, replace(own, upper=None) if own.upper == _INFINITY else own)


def _total(value: t.Symbol, body: t.Expr) -> t.Expr:
    domain = value.domain
    if domain.integer and domain.lower:
        return t.Reduce("sum", value, body)
    if domain.integer or body.shape.axes:
        raise _Undetermined
    real = replace(value, domain=t.REALS)
    ends = domain.lower or t.Negate(_INFINITY), domain.upper or _INFINITY
    return t.Integral(real, *ends, t.substitute(body, {value: real}))
