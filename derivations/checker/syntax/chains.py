"""What a formula is cut into: chains of relations, each with its conditions and its reason."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Literal

from derivations.checker.pages.model import Formula
from derivations.checker.syntax.clauses import Row
from derivations.checker.syntax.descriptions import Description
from derivations.checker.syntax.grammar import Syntax, parse
from derivations.checker.syntax.runs import (
    Tokens,
    cut,
    is_range,
    is_setting,
    letters,
    outer,
    relations,
    trimmed,
)
from derivations.checker.syntax.spellings import LOOSE_RELATIONS
from derivations.checker.syntax.tokens import Token
from derivations.checker.syntax.words import DENIED, REJECTED, Sentence, first_sentence

# An aside stands in a reason or an annotation. What stands after `&&` may be one, or a claim.
Place = Literal["claim", "margin", "aside", "constraint"]


@dataclass(frozen=True)
class Side:
    formula: Formula
    tokens: tuple[Token, ...]
    offset: int

    @cached_property
    def syntax(self) -> Syntax:
        return parse(self.tokens, self.offset)

    @property
    def line(self) -> int:
        return self.formula.position(self.offset).line

    @property
    def written(self) -> str:
        """Braces that only group leave no token, so it may have lost some at its ends."""
        latex = self.formula.latex[self.offset : self.tokens[-1].end] if self.tokens else ""
        braces = [each for each in re.findall(r"\\.|[{}]", latex) if each in "{}"]
        depths = list(accumulate((1 if each == "{" else -1 for each in braces), initial=0))
        return "{" * -min(depths) + latex + "}" * (depths[-1] - min(depths))


@dataclass(eq=False)
class Link:
    """One relation, one arrow or one "or", and so one step."""

    left: Side
    relation: Token
    right: Side
    conditions: list[Side] = field(default_factory=list)  # as after \forall, or \text{if}
    perhaps: list[Side] = field(default_factory=list)  # what may be meant as a condition of it
    reason: str = ""
    tag: str = ""
    earlier: tuple[Side, ...] = ()  # the sides of its chain before `left`

    @property
    def statement(self) -> Side:
        relation = replace(self.relation, text=self.relation.text.replace(":=", "="))
        return replace(self.left, tokens=(*self.left.tokens, relation, *self.right.tokens))


@dataclass(eq=False)
class Chain:
    """Without links it is a bare expression."""

    formula: Formula
    tokens: list[Token]
    place: Place = "claim"
    leading: list[Side] = field(default_factory=list)  # conditions that come before it
    trailing: list[list[Side]] = field(default_factory=list)
    remarks: list[Side] = field(default_factory=list)  # reasons, numbers and words beside it
    rows: list[Row] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    label: str | None = None
    doubt: str = ""  # why it may have been cut wrongly
    alternatives: list[Side] = field(default_factory=list)  # in the formulas before an "or"
    earlier: Chain | None = None  # in another formula, which it goes on from
    goes_on: bool = False  # in another formula
    sentence: Sentence = field(default_factory=Sentence)
    description: Description = Description()  # of its names, in words that are not understood
    mentions: list[Chain] = field(default_factory=list)  # inline, in the rest of that sentence
    nearby: list[Chain] = field(default_factory=list)  # the inline relations of that sentence

    @property
    def before(self) -> int:
        """How many links of its derivation stand in earlier formulas."""
        return self.earlier.before + len(self.earlier.links) if self.earlier else 0

    @property
    def may_be_denied(self) -> bool:
        """A lone relation may be denied by the words after it, too."""
        is_lone = len(self.links) == 1 and not (self.earlier or self.goes_on)
        if is_lone and REJECTED.match(self.formula.after):
            return True
        return bool(DENIED.search(self.sentence.text if is_lone else self.sentence.lead))

    @property
    def is_in_a_question(self) -> bool:
        """Or right after one."""
        after = self.formula.after
        end = after[len(first_sentence(after)) :][:1]
        return end in ("?", "？") or self.formula.before.rstrip().endswith(("?", "？"))

    @cached_property
    def whole(self) -> Side:
        return side_of(self.formula, trimmed(self.tokens))

    @property
    def conditions(self) -> list[Side]:
        return sum(self.trailing, self.leading)


def side_of(formula: Formula, tokens: Tokens, offset: int = 0) -> Side:
    return Side(formula, tuple(tokens), tokens[0].start if tokens else offset)


def links_of(side: Side) -> list[Link]:
    """Cut at what binds least."""
    tokens = list(side.tokens)
    for kind in ("ARROW", "OR", "RELATION"):
        if places := outer(tokens, kind)[: 1 if kind == "OR" else None]:
            offsets = [side.offset, *(tokens[at].start for at in places)]
            parts = zip(cut(tokens, places), offsets, strict=True)
            sides = [side_of(side.formula, *each) for each in parts]
            return [
                Link(sides[n], tokens[at], sides[n + 1], earlier=tuple(sides[:n]))
                for n, at in enumerate(places)
            ]
    return []


def link_up(chain: Chain) -> None:
    """Cuts a finished chain into its links, and gives each what stands beside it."""
    _read_long_arrows(chain.tokens)
    chain.links = links_of(chain.whole)
    _share_conditions(chain)
    for link in chain.links:
        if relations(link.relation.note):
            link.perhaps.append(side_of(chain.formula, link.relation.note))
    for row in (each for each in chain.rows if each.start < chain.tokens[-1].end):
        for link in [each for each in chain.links if each.relation.start < row.end][-1:]:
            start = max(row.start, link.relation.start)
            reasons = (side.written for side in chain.remarks if start <= side.offset < row.end)
            link.reason, link.tag = next(reasons, link.reason), row.tag or link.tag


def _share_conditions(chain: Chain) -> None:
    """A condition holds for its link and those after it. At the end, it holds for all."""
    links, active, done = chain.links, list(chain.leading), 0
    for before, group in zip([[], *chain.trailing], chain.trailing, strict=False):
        own = [link for link in links[done:] if link.relation.start < group[0].offset]
        if own and _are_rivals(before, group):  # each row is one case of the first line
            active, own[0].left = list(chain.leading), links[0].left
        done += len(own)
        is_value = all(is_setting(side.tokens) and not is_range(side.tokens) for side in group)
        is_wide = done == len(links) and not is_value
        for link in own:
            link.conditions += active
        for link in own[:-1]:
            (link.conditions if is_wide else link.perhaps).extend(group)
        for link in links[done - 1 : done]:
            link.conditions += group
        active += group
    for link in links[done:]:
        link.conditions += active


def _are_rivals(before: list[Side], group: list[Side]) -> bool:
    first, second = ([token for side in each for token in side.tokens] for each in (before, group))
    signs = {*relations(first), *relations(second)}
    excludes = r"\ne" not in signs or "=" in signs
    return bool(before) and letters(first) == letters(second) and excludes


def _read_long_arrows(tokens: list[Token]) -> None:
    r"""Between two statements, `\to` means "implies"."""
    places = outer(tokens, "RELATION")
    for before, at, after in zip([None, *places], places, places[1:], strict=False):
        near = {tokens[each].text for each in (before, after) if each is not None}
        follows = before is not None or not trimmed(tokens[:at])
        is_between = follows and letters(tokens[at + 1 : after]) and not near & LOOSE_RELATIONS
        if tokens[at].text == r"\to" and is_between and all(t.text != ":" for t in tokens):
            tokens[at] = replace(tokens[at], kind="ARROW", text=r"\implies")
