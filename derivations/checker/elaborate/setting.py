"""What one statement of a given does, with its conditions and the words around it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.elaborate.claims import attempt, latex_of, mentioned
from derivations.checker.elaborate.definitions import define, defined_name, speaks_of_chance
from derivations.checker.elaborate.givens import Givens, odd_name
from derivations.checker.elaborate.hints import Hint
from derivations.checker.elaborate.laws import reading as laws
from derivations.checker.elaborate.laws.masses import is_law
from derivations.checker.elaborate.names import uses_of
from derivations.checker.elaborate.patterns import Pattern, holders
from derivations.checker.elaborate.scope import Context, Fact, Scope
from derivations.checker.pages.model import Formula
from derivations.checker.syntax import words
from derivations.checker.syntax.chains import Chain, Side, links_of
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.runs import is_names, is_range, letters, outer, relations
from derivations.checker.syntax.spellings import LOOSE_RELATIONS
from derivations.checker.tree import nodes as t
from derivations.checker.tree.errors import Unreadable, unsupported

_PIECEWISE = "dcases"  # the grid of a definition that is given in parts


def declares(chain: Chain) -> bool:
    signs = relations(chain.tokens)
    is_plain = signs == [r"\in"] and chain.tokens[-1].kind in ("NAME", "RBRACE")
    return not signs or is_plain or signs == [r"\to"]


def _counts(side: Side) -> bool:
    is_listed = any(token.text == r"\dots" for token in side.tokens) and is_range(side.tokens)
    return is_listed or not relations(side.tokens)


def stated_ranges(context: Context, chains: Sequence[Chain]) -> dict[str, t.Axis]:
    """Of the indices that these statements count."""
    ranges = {}
    for side in filter(_counts, (s for chain in chains for s in (chain.whole, *chain.conditions))):
        givens = Givens(context.afresh(), None, {})
        attempt(lambda reader, each: reader.read(each.syntax), givens, side)
        for meaning in givens.scope.meanings[len(context.scope.meanings) :]:
            domain = meaning.symbol.domain if meaning.symbol else t.REALS
            if domain.integer and domain.lower and domain.upper and relations(side.tokens):
                ranges[meaning.pattern.base] = t.Axis(domain.lower, domain.upper)
    return ranges


def refuse_hedges(context: Context, chain: Chain) -> None:
    """Raises if words that are not understood may change what a given says."""
    first, sentence = chain.links[0], chain.sentence
    is_old = mentioned(context.scope, first.left.tokens) and first.relation.text != ":="
    before = words.HEDGE_BEFORE if is_old and not declares(chain) else words.HEDGE_NEXT_TO
    after = None if declares(chain) else words.HEDGE_AFTER.search(sentence.after)
    inside = (words.QUALIFIES.search(side.written) for side in chain.remarks)
    either = None if chain.alternatives else words.ENDS_IN_OR.search(sentence.before)
    for hedge in filter(None, (before.search(sentence.before), either, after, *inside)):
        said = " ".join(hedge[0].strip(",，(（ ").split()[:4])
        message = f"the words “{said}” are not read, so this given is not applied"
        raise unsupported(message, chain.whole.offset)


def definition_in(context: Context, chain: Chain) -> Pattern | bool:
    """The name that a given defines. True if it speaks of a defined name, and so is a claim."""
    first = chain.links[0] if chain.links and not chain.alternatives else None
    if first is None or first.relation.text not in (":=", "=") or _counts(chain.whole):
        return False
    left, is_explicit = first.left.syntax, first.relation.text == ":="
    if speaks_of_chance(context, left):
        return is_explicit
    head = left.listed("product")[0]
    if laws.speaks_of_a_law(context, left, first.right.syntax):
        return not is_law(context, head) and first.right.syntax.kind != "number"
    uses = uses_of(context, head) if head.name else []
    pattern = defined_name(context, left, first.right.syntax)
    pattern = pattern or (odd_name(context, left) if is_explicit else None)
    is_known = any(map(context.scope.named, (head.name, *holders(head.name))))
    if pattern and (
        is_explicit or not is_known or _parts_of(context, pattern) and chain.conditions
    ):
        return pattern
    if is_explicit and not uses:
        raise unsupported("only a name can be defined", left.start)
    if not uses or uses[0].meaning.body is None:
        return False
    is_whole = len(left.listed("product")) == 1 + uses[0].meaning.is_function
    return is_whole and all(mark.slot == "_" for mark in uses[0].rest)


def _parts_of(context: Context, pattern: Pattern) -> tuple[Syntax, ...]:
    old = context.scope.find(pattern)
    is_partial = old and old.body and old.body.text == _PIECEWISE and not old.body.end
    return old.body.parts if old and old.body and is_partial and old.pattern == pattern else ()


def defined(context: Context, chain: Chain, pattern: Pattern) -> tuple[Scope, Unreadable | None]:
    """A condition that speaks of new names introduces them. Any other bounds the definition."""
    link, tests = chain.links[0], []
    formals = {
        each.base for each in (*pattern.formals, *(a.name for a in pattern.arguments)) if each
    }
    beside = [s for s in link.perhaps if is_range(s.tokens) and letters(s.tokens) & formals]
    for side in (each for each in chain.conditions or beside if relations(each.tokens)):
        inner = Chain(side.formula, list(side.tokens), links=links_of(side))
        left, right = inner.links[0].left.tokens, inner.links[0].right
        if letters(left) and not (letters(left) & formals or mentioned(context.scope, left)):
            if isinstance(name := definition_in(context, inner), Pattern):
                context = context.within(defined(context, inner, name)[0])
            else:
                context = context.within(applied(context, inner, {}))
        elif _counts(side):
            if next(each.text for each in right.tokens if each.kind != "OPEN") not in ("0", "1"):
                raise unsupported("a definition for only some indices is not read", side.offset)
        elif not declares(inner) or right.syntax.script("sub"):
            tests.append(side.syntax)
        is_for = side.formula is not chain.formula and words.keyword(side.formula.lead_in) != (
            "IF",
            "if",
        )
        if is_for and letters(left) and not mentioned(context.scope, left):
            context = context.within(applied(context, inner, {}))  # it introduces the name too
    body = link.right.syntax
    if tests:
        row = Syntax("row", "", (body, joined("both", tests)))
        body = Syntax("grid", _PIECEWISE, (row, *_parts_of(context, pattern)))
    old = context.scope.find(pattern)
    scope, failure = define(context.afresh(), pattern, body, link.right.formula)
    if (
        old
        and old.body
        and old.given
        and are_rivals(old.pattern, old.given, pattern, chain.formula)
    ):
        message = f"{old.pattern.latex} is defined already: give {pattern.latex} another letter"
        doubt = Fact(None, frozenset(scope.meanings[-1:]), chain.whole.line)
        return scope.knowing(doubt), unsupported(message, chain.whole.offset)
    return scope, failure


def are_rivals(old: Pattern, there: Formula, new: Pattern, here: Formula) -> bool:
    """Whether they may be two functions that only their arguments tell apart, as p(x) and p(z)."""
    first, second = ([a.name and a.name.base for a in each.arguments] for each in (old, new))
    is_beside = there.blocks == here.blocks and (here.is_given or there.paragraph == here.paragraph)
    return old.key == new.key and first != second and (is_beside or new.base in ("p", "P", "q"))


def applied(context: Context, chain: Chain, ranges: dict[str, t.Axis]) -> Scope:
    """The scope once a given has declared or assumed what it states."""
    if scope := laws.applied(context, chain):
        return scope
    givens, syntax = Givens(context.afresh(), chain.formula, ranges), chain.whole.syntax
    signs, conditions = set(relations(chain.tokens)), chain.conditions
    is_function = signs == {r"\to"} and any(token.text == ":" for token in chain.tokens)
    if signs & LOOSE_RELATIONS and not is_function:
        raise Unreadable("no-claim", "it makes no exact claim")
    sides = [*chain.alternatives, chain.whole]
    latex = r" \lor ".join(map(latex_of, sides))
    subject, bound = givens.new_subject(syntax), letters([k for s in conditions for k in s.tokens])
    is_new = declares(chain) or (subject is not None and subject.name not in bound)
    is_counted = all(map(_counts, conditions))
    if chain.alternatives or (conditions and not is_new and not (is_counted and signs == {r"\in"})):
        if any(side.formula is not chain.formula for side in conditions):
            latex += rf" \quad ({', '.join(map(latex_of, conditions))})"
        elif conditions:
            latex = chain.formula.latex.strip().rstrip(".,;")
        either = joined("either", [side.syntax for side in sides])
        givens.assume(either, latex, [side.syntax for side in conditions])
        further = [side for side in conditions if _counts(side)]
    elif is_counted or declares(chain):
        givens.read(syntax, latex)
        further = conditions
    else:
        raise unsupported("declare this name first, then say what holds of it", chain.whole.offset)
    for side in further:  # in the prose, "for $i = 1, \dots, m$" also introduces its index
        if relations(side.tokens) and (side.formula is not chain.formula or not _counts(side)):
            givens.read(side.syntax, latex_of(side))
    return described(_hinted(context.scope, givens.scope, chain), chain)


def described(scope: Scope, chain: Chain, until: int | None = None) -> Scope:
    """What only words state, as in "Q is orthogonal", is never used, and never contradicted."""
    subject = chain.links[0].left.tokens if chain.links else chain.tokens
    is_listed = any(token.text == r"\dots" for token in subject)  # the n of B_1, …, B_n only counts
    subject = [subject[at] for at in outer(subject, "NAME")] if is_listed else subject
    for traits, is_faint in zip(chain.description, (False, True), strict=True):
        names = mentioned(scope, subject) if traits else ()
        free = [m for m in names if m.symbol and not (is_faint and _has_range(m.symbol))]
        if free:
            hint = Hint(None, frozenset(free), chain.whole.line, until=until, traits=len(traits))
            scope = scope.knowing(replace(hint, said=" ".join(traits), is_faint=is_faint))
    return scope


def _has_range(symbol: t.Symbol) -> bool:
    """In "the rate η > 0" the formula says what the noun does. In "a prime p ∈ N" it does not."""
    return symbol.domain != t.REALS and not symbol.domain.integer


def _hinted(old: Scope, new: Scope, chain: Chain) -> Scope:
    """A name that is declared anew leaves an earlier assumption in doubt."""
    formula, names = chain.formula, mentioned(new, chain.links[0].left.tokens)
    is_anew = relations(chain.tokens) == [r"\in"] and is_names(chain.links[0].left.tokens)
    if not is_anew or not formula.blocks or any(b.kind == "suppose" for b in formula.blocks):
        return new
    start = formula.blocks[-1].start.line
    stale = {id(f) for f in old.facts if f.assumption and f.uses & names and f.line < start}
    facts = (Hint(None, f.uses, f.line) if id(f) in stale else f for f in new.facts)
    doubts = [
        Hint(None, names, m.given.position().line)
        for m in set(old.meanings) - set(new.meanings)
        if m.symbol and m.given and m.given.blocks == formula.blocks  # both may be meant
        if m.symbol.domain != t.REALS or any(m in f.uses for f in old.facts)
    ]
    return replace(new, facts=(*facts, *sorted(doubts, key=lambda each: each.line)))
