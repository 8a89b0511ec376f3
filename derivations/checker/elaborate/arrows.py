r"""`a \to b` says no limit by itself. Beside one `n \to \infty`, it can be tested as one."""

from __future__ import annotations

import re
from dataclasses import replace

from derivations.checker.syntax.chains import Chain, Link
from derivations.checker.syntax.runs import letters
from derivations.checker.syntax.tokens import tokens_of

_APPROACH = re.compile(
    r"(?<![\w\\^])(\\?[a-zA-Z]+)\s*\\(?:to|rightarrow)\s*"
    r"([-+]?\s*(?:\\infty|\d+|[a-z])(?:\^\{?[-+]\}?)?)(?=[\s,.;)}$]*(?:$|\\\\|\\end|\\right)|\})"
)


def as_limit(chain: Chain, link: Link) -> Link | None:
    texts = [link.right.formula.latex[link.relation.start :]]
    texts += [each.whole.written for each in chain.nearby]
    found = {each for text in texts for each in _APPROACH.findall(text)}
    if len(found) != 1:
        return None
    [(name, point)] = found
    is_unsigned = r"\infty" in link.right.written and r"\infty" not in point  # 1/x → ∞ at 0
    if is_unsigned or name not in letters(link.left.tokens) - letters(link.right.tokens):
        return None
    *head, close = tokens_of(rf"\lim_{{{name} \to {point}}} ()", {})
    left = replace(link.left, tokens=(*head, *link.left.tokens, close))
    conditions = [c for c in link.conditions if all(each.text != r"\to" for each in c.tokens)]
    return Link(left, replace(link.relation, text="="), link.right, conditions)
