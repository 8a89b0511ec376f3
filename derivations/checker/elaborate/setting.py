"""What one statement of a given does, with its conditions and the words around it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.elaborate.claims import Hint, attempt, latex_of, mentioned
from derivations.checker.elaborate.definitions import define, defined_name
from derivations.checker.elaborate.givens import Givens, odd_name
from derivations.checker.elaborate.names import uses_of
from derivations.checker.elaborate.patterns import Pattern, holders
from derivations.checker.elaborate.roles import Sentence
from derivations.checker.elaborate.scope import Context, Scope
from derivations.checker.syntax import words
from derivations.checker.syntax.clauses import is_range, letters, relations
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.layout import Chain, Side, links_of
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


def refuse_hedges(context: Context, chain: Chain, sentence: Sentence) -> None:
    """Raises if words that are not understood may change what a given says."""
    subject = chain.links[0].left.tokens
    is_new = (
        not mentioned(context.scope, subject)
        or declares(chain)
        or relations(chain.tokens)[:1] == [":="]
    )
    before = (words.HEDGE_NEXT_TO if is_new else words.HEDGE_BEFORE).search(sentence.before)
    after = words.HEDGE_AFTER.search(sentence.after)
    reasons = (words.QUALIFIES.search(side.written) for side in chain.remarks)
    if (
        hedge := before
        or (after and not declares(chain) and after)
        or next(filter(None, reasons), None)
    ):
        said = " ".join(hedge[0].strip(",，(（ ").split()[:4])
        raise unsupported(
            f"the words “{said}” are not read, so this given is not applied", chain.whole.offset
        )


def definition_in(context: Context, chain: Chain) -> Pattern | bool:
    """The name that a given defines. True if it speaks of a defined name, and so is a claim."""
    first = chain.links[0] if chain.links and not chain.alternatives else None
    if first is None or first.relation.text not in (":=", "=") or _counts(chain.whole):
        return False
    left, is_explicit = first.left.syntax, first.relation.text == ":="
    head = left.listed("product")[0]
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
        name.base for name in (*pattern.formals, *(a.name for a in pattern.arguments)) if name
    }
    beside = [s for s in link.perhaps if is_range(s.tokens) and letters(s.tokens) & formals]
    for side in (*chain.conditions, *beside * (not chain.conditions)):
        first = links_of(side)[0] if relations(side.tokens) else None
        is_new = (
            first
            and not letters(first.left.tokens) & formals
            and not mentioned(context.scope, first.left.tokens)
        )
        if first and is_new and letters(first.left.tokens):
            inner = Chain(side.formula, list(side.tokens), links=links_of(side))
            name = definition_in(context, inner)
            scope = (
                defined(context, inner, name)[0]
                if isinstance(name, Pattern)
                else applied(context, inner, {})
            )
            context = context.within(scope)
        elif first and _counts(side):
            if [each for each in first.right.tokens if each.kind != "OPEN"][0].text not in "01":
                raise unsupported("a definition for only some indices is not read", side.offset)
        elif (
            first
            and first.right.syntax.name not in (r"\mathbb{R}", r"\mathbb{N}", r"\mathbb{Z}")
            or first
            and first.right.syntax.script("sub")
        ):
            tests.append(side.syntax)
    body = link.right.syntax
    if tests:
        row = Syntax("row", "", (body, joined("both", tests)))
        body = Syntax("grid", _PIECEWISE, (row, *_parts_of(context, pattern)))
    return define(context.afresh(), pattern, body, link.right.formula)


def applied(context: Context, chain: Chain, ranges: dict[str, t.Axis]) -> Scope:
    """The scope once a given has declared or assumed what it states."""
    givens, syntax = Givens(context.afresh(), chain.formula, ranges), chain.whole.syntax
    signs, latex = set(relations(chain.tokens)), latex_of(chain.whole)
    is_function = signs == {r"\to"} and any(token.text == ":" for token in chain.tokens)
    if signs & LOOSE_RELATIONS and not is_function:
        raise Unreadable("no-claim", "it makes no exact claim")
    conditions, is_new = chain.conditions, givens.new_subject(syntax) is not None
    if chain.alternatives:
        sides = [*chain.alternatives, chain.whole]
        givens.assume(
            joined("either", [s.syntax for s in sides]),
            r" \lor ".join(map(latex_of, sides)),
            [s.syntax for s in conditions],
        )
    elif (
        not conditions
        or (is_new or is_function or signs == {r"\in"})
        and all(map(_counts, conditions))
    ):
        givens.read(syntax, latex)
    elif is_new or declares(chain):
        if not declares(chain) and any(
            mentioned(context.scope, s.tokens)
            or letters(s.tokens) & letters(chain.tokens[1:]) & context.index_letters
            for s in conditions
        ):
            raise unsupported(
                "declare this name first, and then say what holds of it", chain.whole.offset
            )
        for side in conditions:
            givens.read(side.syntax, latex_of(side)) if not mentioned(
                context.scope, side.tokens
            ) else None
        givens.read(syntax, latex)
    else:
        is_inside = all(side.formula is chain.formula for side in conditions)
        whole = rf"{latex} \quad ({', '.join(map(latex_of, conditions))})"
        shown = chain.formula.latex.strip().rstrip(".,;") if is_inside else whole
        givens.assume(syntax, shown, [side.syntax for side in conditions])
    for side in conditions:  # in the prose, "for $i = 1, \dots, m$" also introduces its index
        if (
            side.formula is not chain.formula
            and relations(side.tokens)
            and givens.new_subject(side.syntax.listed("items")[0])
        ):
            givens.read(side.syntax, latex_of(side))
    return _hinted(context.scope, givens.scope, chain)


def _hinted(old: Scope, new: Scope, chain: Chain) -> Scope:
    """What a given leaves in doubt: a property that only words state, or an earlier assumption."""
    formula, subject = chain.formula, chain.links[0].left.tokens if chain.links else ()
    names, line = mentioned(new, subject), formula.position().line
    if not declares(chain):  # the words have been put into a formula
        new = replace(
            new,
            facts=tuple(
                f
                for f in new.facts
                if not (isinstance(f, Hint) and f.side is None and f.uses & names and f.until == -1)
            ),
        )
    elif words.PROPERTY.search(
        f"{words.last_clause(formula.lead_in)} {words.first_clause(formula.lead_out)}"
    ):
        new = new.knowing(
            Hint(
                None,
                frozenset(m for m in names if m.symbol and m.symbol.domain == t.REALS),
                line,
                until=-1,
            )
        )
    if (
        relations(chain.tokens) == [r"\in"]
        and is_range(chain.tokens)
        and all(b.kind != "suppose" for b in formula.blocks)
    ):
        start = formula.blocks[-1].start.line if formula.blocks else 0
        stale = [f for f in old.facts if f.assumption and f.uses & names and f.line < start]
        new = replace(
            new,
            facts=tuple(
                Hint(None, f.uses, f.line) if any(f is s for s in stale) else f for f in new.facts
            ),
        )
    return new
