r"""`a \to b`, `a \sim b` and `a = O(b)` say no limit, but each can be tested as one."""

from __future__ import annotations

import re
from dataclasses import replace

from derivations.checker.syntax.chains import Chain, Link, Side
from derivations.checker.syntax.runs import Tokens, inside, letters
from derivations.checker.syntax.spellings import BIG_O
from derivations.checker.syntax.tokens import Token, tokens_of

_APPROACH = re.compile(
    r"(?<![\w\\^])(\\?[a-zA-Z]+)\s*\\(?:to|rightarrow)\s*"
    r"([-+]?\s*(?:\\infty|\d+|[a-z])(?:\^\{?[-+]\}?)?)(?=[\s,.;)}$]*(?:$|\\\\|\\end|\\right)|\})"
)


def as_limit(chain: Chain, link: Link) -> Link | None:
    if not (approach := _approach(chain, link)):
        return None
    name, point = approach
    left, right, sign = link.left.tokens, link.right.tokens, link.relation.text
    limit, value = rf"\lim_{{{name} \to {point}}}", link.right
    if sign == r"\to":
        is_unsigned = r"\infty" in value.written and r"\infty" not in point  # 1/x → ∞ at 0
        if is_unsigned or name not in letters(left) - letters(right):
            return None
        tokens = _filled(rf"{limit} (\dots)", left)
    elif sign == r"\sim" and name in letters(left):
        tokens, value = (
            _filled(rf"{limit} \frac{{\dots}}{{\dots}}", left, right),
            _number(value, "1"),
        )
    elif order := _order(right) if sign == "=" and point == r"\infty" else None:
        tokens = _filled(rf"{limit} \frac{{\dots}}{{(\dots) \sqrt{{{name}}}}}", left, order)
        value = _number(value, "0")  # a weaker claim, since no limit says "bounded"
    else:
        return None
    conditions = [c for c in link.conditions if all(each.text != r"\to" for each in c.tokens)]
    equals = replace(link.relation, text="=")
    return Link(replace(link.left, tokens=tokens), equals, value, conditions)


def _approach(chain: Chain, link: Link) -> tuple[str, str] | None:
    """The one that stands beside it. An order in n alone needs none."""
    texts = [link.right.formula.latex[link.relation.start :]]
    texts += [each.whole.written for each in chain.nearby]
    found = {each for text in texts for each in _APPROACH.findall(text)}
    if not found and link.relation.text != r"\to" and letters(link.left.tokens) == {"n"}:
        return "n", r"\infty"
    return found.pop() if len(found) == 1 else None


def _order(tokens: Tokens) -> Tokens | None:
    return inside(tokens[1:]) if tokens and tokens[0].text in BIG_O else None


def _filled(template: str, *parts: Tokens) -> tuple[Token, ...]:
    """With the parts in the places of its dots."""
    waiting = iter(parts)
    runs = (next(waiting) if each.text == r"\dots" else [each] for each in tokens_of(template, {}))
    return tuple(token for run in runs for token in run)


def _number(side: Side, digits: str) -> Side:
    return replace(side, tokens=tuple(tokens_of(digits, {})))
