"""Givens that say what is random, what law it has, and what it is independent of."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, groupby

from derivations.checker.elaborate.chance import covariance_of, is_moment, moment_of, random_names
from derivations.checker.elaborate.claims import attempt, mentioned
from derivations.checker.elaborate.distributions import (
    is_law,
    is_random,
    law_in,
    parameters_in,
    shape_of,
    support_of,
)
from derivations.checker.elaborate.givens import Givens, new_name
from derivations.checker.elaborate.hints import Hint
from derivations.checker.elaborate.names import stated_range, value_use
from derivations.checker.elaborate.patterns import Pattern, as_name, square_root
from derivations.checker.elaborate.readings import forked
from derivations.checker.elaborate.retyping import retyped
from derivations.checker.elaborate.scope import Context, Fact, Meaning, Scope, Work
from derivations.checker.elaborate.sets import Kind, set_of
from derivations.checker.syntax import sayings
from derivations.checker.syntax.chains import Chain, Link
from derivations.checker.syntax.grammar import Syntax, bracketed, joined, parse
from derivations.checker.syntax.runs import letters, relations
from derivations.checker.syntax.spellings import word_of
from derivations.checker.syntax.tokens import Token
from derivations.checker.tree import nodes as t
from derivations.checker.tree.chance import OUTCOME, draws, has_chance, law_of, stated, symbol_of
from derivations.checker.tree.claims import Assumption
from derivations.checker.tree.constructors import connect
from derivations.checker.tree.densities import LAWS
from derivations.checker.tree.errors import Unreadable, unsupported
from derivations.checker.tree.printer import to_latex
from derivations.checker.tree.sizes import difference, filled, same_shape

Name = t.Symbol | t.Member
_SIGNS = {"positive": ">", "nonnegative": r"\ge"}
_VARIANCE = r"\operatorname{Var}"
_MOMENTS = {"mean": r"\mathbb{E}", "variance": _VARIANCE, "covariance": _VARIANCE}


@dataclass(frozen=True)
class _Awaited(Fact):
    """X ⊥ Y, said before X and Y are."""

    link: Link | None = None


def applied(context: Context, chain: Chain, ranges: dict[str, t.Axis]) -> Scope | None:
    """The scope after such a given. None if it is of another kind."""
    if len(chain.links) != 1 or chain.alternatives:
        if any(each.relation.text in (r"\sim", r"\perp") for each in chain.links):
            if any(token.text == r"\mid" for token in chain.tokens):
                raise unsupported("after this bar, only names are read", chain.whole.offset)
        return None
    link = chain.links[0]
    sign, traits = link.relation.text, _traits(link.relation.note)
    if sign not in (r"\sim", r"\perp") and not (sign == r"\in" and traits):
        return None
    left, right = link.left.syntax, link.right.syntax
    reader = _Said(Givens(context.afresh(), chain.formula, ranges), traits, chain.whole.line)
    if sign == r"\perp":
        is_of_chance = any(reader.is_random(each) for side in (left, right) for each in side.walk())
        if traits and (is_of_chance or not mentioned(context.scope, chain.tokens)):
            raise unsupported(r"the words may qualify this: write X \perp Y \mid Z", left.start)
        if not is_of_chance:
            return None
        reader.apart(left, right)
    elif sign == r"\sim" and right.text != sayings.NOTHING and not is_law(context, right):
        return None
    else:
        reader.introduce(left, sign, right)
        reader.apply_awaited()
    for side in chain.conditions:
        is_range = side.syntax.mentions(r"\dots") or relations(side.tokens) in ([], [r"\in"])
        if not (is_range and any(side.syntax.mentions(index) for index in ranges)):
            raise unsupported("a condition on what is random is not read", side.offset)
        if side.formula is not chain.formula:
            reader.givens.read(side.syntax)
    return reader.givens.scope


def prepared(context: Context, chain: Chain, ranges: dict[str, t.Axis]) -> Scope:
    """To give the mean or the variance of a name says that it is random, and what its value is."""
    link = chain.links[0]
    is_apart = link.relation.text == r"\perp" and not (chain.alternatives or chain.conditions)
    is_apart = is_apart and not chain.links[1:] and not link.relation.note
    if is_apart and not context.laws.is_used and not mentioned(context.scope, chain.tokens):
        return context.scope.knowing(_Awaited(None, frozenset(), chain.whole.line, link))
    if link.relation.text != "=" or chain.alternatives or not link.left.tokens:
        return context.scope
    is_certain = is_moment(link.left.tokens[0].text)
    if not (is_certain or random_names(context)):
        return context.scope
    left, right = link.left.syntax, link.right.syntax
    reader = _Said(Givens(context.afresh(), chain.formula, ranges), {}, chain.whole.line)
    items = moment_of(context, left)
    for name in items if is_certain and not left.listed("product")[0].scripts else ():
        is_formal = right.mentions(name.name) or context.is_function(name)
        if new_name(context, name) and as_name(name) and not (is_formal or reader.is_defined(name)):
            if not reader.is_random(name):
                reader.declare(name, None, False)
    if items and is_random(reader.context, left):
        reader.declare_parameter(right, lambda: reader.context.probing().read(left).shape)
    return reader.context.scope


def is_of_a_law(context: Context, link: Link, chains: Iterable[Chain]) -> bool:
    """Once the prose has given X a named law, `E[X] = …` is a claim, and defines nothing."""
    left = attempt(getattr, link.left, "syntax")
    if not isinstance(left, Syntax) or not moment_of(context, left):
        return False
    for said in (each for chain in chains for each in chain.links if each.relation.text == r"\sim"):
        law = attempt(getattr, said.right, "syntax")
        if isinstance(law, Syntax) and is_law(context, law):
            if letters(said.left.tokens) & letters(link.left.tokens):
                return True
    return False


def _traits(note: Sequence[Token]) -> dict[str, Syntax | None]:
    """Each with the value that follows its word, if any does."""
    found: dict[str, Syntax | None] = {}
    for is_words, group in groupby(note, lambda token: bool(sayings.said(token))):
        run = list(group)
        if is_words:
            found |= dict.fromkeys(sayings.traits(" ".join(map(sayings.said, run))))
        elif found and (run := run[: -1 if run[-1].text == "," else None]):
            found[list(found)[-1]] = parse(run)
        elif run:
            found |= dict.fromkeys(sayings.traits("".join(token.text for token in run)))
    return found


@dataclass
class _Said:
    givens: Givens
    traits: dict[str, Syntax | None]
    line: int

    @property
    def context(self) -> Context:
        return self.givens.context

    def _enter(self, scope: Scope) -> None:
        self.givens.context = self.context.within(scope)

    def _meaning(self, name: Syntax) -> Meaning | None:
        use = value_use(self.context, name) if name.name else None
        return use.meaning if use and not use.rest else None

    def is_random(self, name: Syntax) -> bool:
        meaning = self._meaning(name)
        return bool(meaning and meaning.symbol and meaning.symbol.random)

    def introduce(self, left: Syntax, sign: str, right: Syntax) -> None:
        subjects, known = _cut_at_bar(left)
        tuples = self._listed(subjects)
        names = [name for each in tuples for name in each]
        is_drawn = sign == r"\sim" and right.text != sayings.NOTHING
        where = right if sign == r"\in" else self.traits.get("in")
        if (
            UNSURE & set(self.traits)
            and not is_drawn
            and not where
            and not _RANDOM & set(self.traits)
        ):
            if not all(self.is_random(name) or not self._meaning(name) for name in names):
                raise Unreadable("no-claim", "it does not say that these are random")
        if is_drawn and len(names) > len(tuples):
            raise unsupported("a law is given to one name at a time", left.start)
        if is_drawn:
            self._declare_parameters(right)
        for name in names:
            kind = self._kind(where)
            if kind and sign != r"\in" and sayings.UNKNOWN in self.traits:
                kind = Kind(kind.shape)  # it may be a median or a mean that lies there
            self.declare(name, kind, is_drawn)
            if is_drawn:
                self._give_law(name, known, right)
        if sayings.UNKNOWN in self.traits or self._is_joint_moment(names, tuples):
            used = frozenset(filter(None, map(self._meaning, names)))
            return self._enter(self.context.scope.knowing(Hint(None, used, self.line)))
        for name in names:
            self._describe(name)
        self._relate(tuples, known, is_drawn)
        return None

    def _is_joint_moment(self, names: Sequence[Syntax], tuples: Sequence[Sequence[Syntax]]) -> bool:
        """The covariance of X and Y, or the mean of (X, Y), is not that of each."""
        if len(names) > len(tuples):
            return any(str(self.traits.get(trait) or 0) != "0" for trait in _MOMENTS)
        symbols = (meaning.symbol for meaning in map(self._meaning, names) if meaning)
        is_scalar = any(each and not each.shape.axes for each in symbols)
        is_several = bool(names[1:] or self.givens.ranges)
        return is_scalar and is_several and bool(self.traits.get("covariance"))

    def _refuse_a_part(self, name: Syntax, symbol: t.Symbol) -> None:
        """What is said of X_1, ..., X_3 is not said of X_4."""
        formals = (new_name(self.context, name) or Pattern("")).formals
        for formal, own in zip(formals, symbol.family, strict=False):
            said = self.givens.ranges.get(formal.base) or stated_range(self.context, formal.base)
            ends = [(own.first, said.first), (own.last, said.last)] if own and said else []
            if any(difference(*pair) != 0 for pair in ends):
                raise unsupported(f"{name} has another range: say this of them all", name.start)

    def _kind(self, where: Syntax | None) -> Kind | None:
        if where is None:
            return None
        self.givens.declare_sizes(where)
        return set_of(self.context, where)

    def _listed(self, items: Sequence[Syntax]) -> list[Sequence[Syntax]]:
        r"""X_1, \dots, X_n is X_i, with a range for i. Names in brackets belong together."""
        names: list[Syntax] = []
        axes = set()
        for place, item in enumerate(items):
            if place and items[place - 1].text == r"\dots":
                first = next((each for each in names if each.name == item.name), item)
                self._declare_size(first, item)
                names = [each for each in names if each.name != item.name]
                names.append(self.givens.family_of(first, item))
                axes.add(self.givens.ranges["i"])
            elif item.text != r"\dots":
                names.append(item)
        if items[-1].text == r"\dots":
            raise unsupported("a list of random names needs its last one", items[-1].start)
        if len(axes) > 1:
            raise unsupported("these lists have different ranges", items[0].start)
        items = names
        return [(each.inside("( )", r"\{ \}") or each).listed("items")[::2] for each in items]

    def _declare_size(self, first: Syntax, last: Syntax) -> None:
        """The n of X_1, ..., X_n."""
        for end in last.walk():
            is_new = end.name.isalpha() and not (first.mentions(end.name) or end.parts)
            if is_new and not self.context.scope.named(end.name):
                self.givens.declare(end, Kind(t.SCALAR, t.Domain(True, t.ONE)))

    def is_defined(self, name: Syntax) -> bool:
        return bool((meaning := self._meaning(name)) and meaning.body is not None)

    def declare_parameter(self, written: Syntax, shape: Callable[[], t.Shape] = t.Shape) -> None:
        """A new letter that stands for a whole parameter, as μ and σ² do, needs no other given."""
        root = square_root(written)
        name = root or written
        if name.name and not word_of(name.name) and not self.context.scope.named(name.name):
            if not name.scripts or not any(map(name.mentions, self.context.index_letters)):
                if name.name not in ("e", r"\pi", "I", r"\mathbf{I}", r"\mathbf{0}"):
                    domain = t.Domain(lower=t.ZERO, lower_open=True) if root else t.REALS
                    self.givens.declare(name, Kind(shape(), domain))

    def _declare_parameters(self, written: Syntax) -> None:
        """Not those of a law that may be a vector's."""
        key, items = parameters_in(written)
        is_scalar = key == "normal" and (square_root(items[-1]) or items[-1].kind == "number")
        for place, each in enumerate(
            items if is_scalar or key not in ("normal", "categorical") else ()
        ):
            is_count = key == "binomial" and place == 0 and items[1:]
            if is_count and each.name and not self.context.scope.named(each.name):
                self.givens.declare(each, Kind(t.SCALAR, t.Domain(True, t.ONE)))
            self.declare_parameter(each)

    def declare(self, name: Syntax, kind: Kind | None, is_drawn: bool) -> None:
        pattern, old = new_name(self.context, name), self._meaning(name)
        if old and old.body is not None:
            raise Unreadable("no-claim", "it speaks of a name that is defined")
        if old and old.symbol and pattern and old.pattern.key != pattern.key:
            if is_drawn or not old.symbol.random:
                raise unsupported(f"{name} is one member: say this of them all", name.start)
            return
        statements = [each.statement for each in self.context.scope.assumptions]
        is_anew = old is None or old.symbol is None or old.given is None
        if old and old.symbol and not is_anew:
            is_elsewhere = old.given and old.given.blocks != getattr(
                self.givens.formula, "blocks", ()
            )
            is_again = _RANDOM & set(self.traits) and old.symbol.random and is_elsewhere
            is_anew = bool(is_again or (is_drawn and law_of(old.symbol, *statements)))
            is_anew |= bool(kind and not same_shape(kind.shape, old.symbol.shape))
        if is_anew:
            if kind is None and not is_drawn and {"vector", "matrix"} & set(self.traits):
                is_sized = old and old.symbol and old.symbol.shape.axes
                kind = Kind(old.symbol.shape) if old and old.symbol and is_sized else None
            self.givens.declare(name, replace(kind or Kind(), random=True))
        elif old and old.symbol:
            self._refuse_a_part(name, old.symbol)
            family = tuple(
                axis or self.givens.ranges.get(formal.base)
                for axis, formal in zip(old.symbol.family, old.pattern.formals, strict=True)
            )
            domain = kind.domain if kind and kind.domain != t.REALS else old.symbol.domain
            self._retype(old, replace(old.symbol, random=True, domain=domain, family=family))

    def _retype(self, old: Meaning, new: t.Symbol) -> None:
        if new != old.symbol:
            self._enter(retyped(self.context, old, new))

    def _give_law(self, name: Syntax, known: Sequence[Syntax], written: Syntax) -> None:
        meaning = self._meaning(name)
        assert meaning and meaning.symbol
        shape = meaning.symbol.shape if meaning.symbol.shape.axes else None
        trial = self.context.choosing({})
        indices = self._indices(meaning)
        for pattern, index in indices.items():
            trial = trial.binding(pattern, index)
        law = law_in(trial, written, shape)
        domain = support_of(law)
        if set(t.free_symbols(domain)) & set(indices.values()):
            is_count = domain.integer and domain.lower in (t.ZERO, t.ONE)
            domain = t.Domain(domain.integer, t.ZERO if is_count else None)
        self._retype(meaning, filled(replace(meaning.symbol, form=shape_of(law), domain=domain)))

        def read(context: Context) -> t.Statement:
            value = context.read(name)
            law = law_in(context, written, value.shape)
            conditions = [context.read(each) for each in known]
            given = draws(OUTCOME, *conditions, law)
            if any(draws(OUTCOME, each) and not isinstance(each, t.Draw) for each in conditions):
                raise unsupported("after this bar, only names that are declared random are read")
            if any(self._rests_on(each.symbol, meaning.pattern.latex) for each in given):
                raise unsupported(f"the law of {name} is given in terms of itself", name.start)
            outcome = context.algebra.symbol(OUTCOME.name)
            said = t.Distributed(OUTCOME, value, law, tuple(given))
            return connect("and", [*self._valid(law), t.substitute(said, {OUTCOME: outcome})])

        bar = rf" \mid {', '.join(map(str, known))}" * bool(known)
        self._assume(name, read, rf"{name}{bar} \sim {written}")

    def _rests_on(self, symbol: t.Symbol, name: str) -> bool:
        law = law_of(symbol, *(each.statement for each in self.context.scope.assumptions))
        parents = law.given if law else ()
        return symbol.name == name or any(self._rests_on(each.symbol, name) for each in parents)

    def _valid(self, law: t.Law) -> Sequence[t.Statement]:
        """To give a law is to say that its parameters are fit for it."""
        if law.variable or has_chance(law):
            return ()
        if law.key == "categorical" and not isinstance(law.parameters[0], t.Table):
            zero = self.context.algebra.shaped(t.ZERO, law.parameters[0].shape)
            positive = t.Compare(">=", law.parameters[0], zero)
            return [positive, *LAWS[law.key].valid(self.context.algebra, *law.parameters)]
        if law.key != "normal":
            conditions = LAWS[law.key].valid(self.context.algebra, *law.parameters)
            return [
                each for each in conditions if t.free_symbols(each) and law.key != "categorical"
            ]
        spread = law.parameters[1]
        statements = (each.statement for each in self.context.scope.assumptions)
        is_said = any(getattr(each, "left", None) == spread for each in stated(*statements))
        if is_said or not isinstance(spread, t.Symbol | t.Member):
            return ()
        return [self.context.algebra.compare("succeq", spread, t.ZERO)]

    def _indices(self, meaning: Meaning) -> dict[Pattern, t.Symbol]:
        assert meaning.symbol
        found = {}
        for formal, axis in zip(meaning.pattern.formals, meaning.symbol.family, strict=True):
            domain = t.Domain(True, axis.first, axis.last) if axis else t.Domain(True)
            found[formal] = self.context.algebra.symbol(formal.latex, domain=domain)
        return found

    def _assume(self, name: Syntax, read: object, latex: str) -> None:
        """What `read` finds, for every member if the name is that of a family."""
        meaning, context = self._meaning(name), replace(self.context, work=Work())
        assert meaning and callable(read)
        is_whole = (new_name(context, name) or meaning.pattern).key == meaning.pattern.key
        indices = self._indices(meaning) if is_whole else {}
        for pattern, index in indices.items():
            context = context.binding(pattern, index)
        statement = forked(lambda choices: read(context.choosing(choices)))
        statement = t.ForAll(tuple(indices.values()), statement) if indices else statement
        self._know(statement, latex, context.work.used)

    def _know(self, statement: t.Statement, latex: str, used: set[Meaning]) -> None:
        fact = Fact(Assumption(latex, filled(statement)), frozenset(used), self.line)
        self._enter(self.context.scope.knowing(fact))

    def _describe(self, name: Syntax) -> None:
        zero, one = Syntax("number", "0"), Syntax("number", "1")
        said = [(name, sign, zero) for trait, sign in _SIGNS.items() if trait in self.traits]
        values = {"mean": zero} if "centred" in self.traits else {}
        values |= {"variance": one} if "unit" in self.traits else {}
        for trait, operator in _MOMENTS.items():
            if value := self.traits.get(trait) or values.get(trait):
                moment = joined("product", [Syntax("name", operator), bracketed(name)])
                said.append((moment, "=", value))
                shape = self._meaning(name).symbol.shape  # type: ignore[union-attr]
                wide = replace(shape, columns=shape.rows) if trait != "mean" else shape
                self.declare_parameter(value, lambda wide=wide: wide)  # type: ignore[misc]
        for left, sign, right in said:
            relation = joined("relation", [left, Syntax("relates", sign), right])
            self._assume(name, lambda c, r=relation: c.close(c.claim(r)), str(relation))

    def _names(self, written: Sequence[Syntax]) -> tuple[Name, ...]:
        """A family, if it is written with its index."""
        found: list[Name] = []
        for name in written:
            meaning = self._meaning(name)
            if not (meaning and meaning.symbol and meaning.symbol.random):
                raise Unreadable("no-claim", f"{name} is not a name that is said to be random")
            self.context.work.used.add(meaning)
            if (new_name(self.context, name) or Pattern("")).key == meaning.pattern.key:
                self._refuse_a_part(name, meaning.symbol)
                found.append(meaning.symbol)
            elif isinstance(value := self.context.read(name), t.Draw):
                found.append(value.operand)
        return tuple(found)

    def _independent(self, statement: t.Independent) -> None:
        used = {each for each in self.context.work.used if each.symbol in t.free_symbols(statement)}
        self._know(statement, to_latex(statement), used)

    def _relate(
        self, tuples: Sequence[Sequence[Syntax]], known: Sequence[Syntax], is_drawn: bool
    ) -> None:
        if other := self.traits.get("independent of"):
            for each in tuples:
                self.apart(joined("items", _with_commas(each)), other)
        groups = tuple(map(self._names, tuples))
        families = [group for group in groups if all(map(_is_family, group))]
        if "uncorrelated" in self.traits or ("pairwise" in self.traits and families):
            self._uncorrelate([name for each in tuples for name in each])
        if "pairwise" in self.traits and families:  # a test only makes them uncorrelated
            used = frozenset(filter(None, (self._meaning(n) for each in tuples for n in each)))
            hint = Hint(None, used, self.line, said="pairwise independent")
            self._enter(self.context.scope.knowing(hint))
        elif "pairwise" in self.traits:
            for pair in combinations(groups, 2):
                self._independent(t.Independent(pair))
        is_identical = "identical" in self.traits
        if not (is_identical or "independent" in self.traits):
            return
        if not (families or groups[1:]):
            raise unsupported("one name alone is not independent: say of what")
        statements = [each.statement for each in self.context.scope.assumptions]
        laws = [law_of(symbol_of(name), *statements) for group in groups for name in group]
        parents = (each.symbol for law in laws if law and is_drawn for each in law.given)
        known = [each for each in known if self.is_random(each) or not is_drawn]
        given = tuple(dict.fromkeys([*parents, *map(symbol_of, self._names(known))]))
        if is_identical and len({tuple(name.shape for name in group) for group in groups}) > 1:
            raise unsupported("these have different shapes, so they cannot have one law")
        is_identical &= not all(laws)  # the laws say whether they are alike
        for group in families:
            self._independent(t.Independent((group,), is_identical, given))
        if groups[1:]:
            self._independent(t.Independent(groups, is_identical, given))

    def _uncorrelate(self, names: Sequence[Syntax]) -> None:
        """Any two of the names, and any two members of each."""
        context, pairs = self.context, list[tuple[Name, Name, tuple[t.Symbol, ...]]]()
        for first, second in combinations(self._names(names), 2):
            if _is_family(first) or _is_family(second):
                raise unsupported("give the covariance of their members instead")
            pairs.append((first, second, ()))
        for symbol in (each for each in self._names(names) if isinstance(each, t.Symbol)):
            if len(symbol.family) == 1:
                axis = symbol.family[0]
                domain = t.Domain(True, axis.first, axis.last) if axis else t.Domain(True)
                i, j = (context.algebra.symbol(letter, domain=domain) for letter in "ij")
                pairs.append((t.Member(symbol, (i,)), t.Member(symbol, (j,)), (i, j)))
        if not pairs:
            raise unsupported("one name alone is not uncorrelated: say with what")
        for first, second, indices in pairs:
            value = covariance_of(context, first, second)
            said: t.Statement = context.algebra.compare("=", value, t.ZERO)
            if indices:
                said = t.ForAll(indices, t.Connect("implies", (t.Compare("!=", *indices), said)))
            self._know(said, to_latex(said), context.work.used)

    def apply_awaited(self) -> None:
        for fact in self.context.scope.facts:
            if isinstance(fact, _Awaited) and fact.link:
                left, right = fact.link.left.syntax, fact.link.right.syntax
                names = [each for side in (left, right) for each in side.listed("items")[::2]]
                if all(is_random(self.context, each) for each in names):
                    facts = tuple(each for each in self.context.scope.facts if each is not fact)
                    self._enter(replace(self.context.scope, facts=facts))
                    self.apart(left, right)

    def apart(self, left: Syntax, right: Syntax) -> None:
        if _cut_at_bar(left)[1]:
            raise unsupported(r"write the condition last, as in X \perp Y \mid Z", left.start)
        others, known = _cut_at_bar(right)
        sides = left.listed("items")[::2], others
        is_listed = [
            any(part.text == r"\dots" for n in each for part in n.walk()) for each in sides
        ]
        flat = [
            [
                n
                for each in side
                for n in (each.inside("( )", r"\{ \}") or each).listed("items")[::2]
            ]
            for side in sides
        ]
        groups = tuple(
            self._names([n for each in self._listed(side) for n in each]) for side in flat
        )
        for group, is_whole in zip(groups, is_listed, strict=True):
            if any(map(_is_family, group)) and not is_whole:
                advice = r"list them, as in X_1, \dots, X_n"
                raise unsupported(f"it may speak of each member, or of all together: {advice}")
        self._independent(t.Independent(groups, False, tuple(map(symbol_of, self._names(known)))))


UNSURE = {"independent", "independent of", "pairwise", "uncorrelated"}
_RANDOM = {"random", "vector", "matrix", "identical"}


def _is_family(name: Name) -> bool:
    return isinstance(name, t.Symbol) and bool(name.family)


def _with_commas(items: Sequence[Syntax]) -> list[Syntax]:
    return [part for item in items for part in (Syntax("separator", ","), item)][1:]


def _cut_at_bar(side: Syntax) -> tuple[Sequence[Syntax], Sequence[Syntax]]:
    parts = side.listed("items")
    bar = next((at for at, each in enumerate(parts) if each.text == r"\mid"), len(parts))
    return parts[:bar:2], parts[bar + 1 :: 2]
