"""The piece of a formula to quote, so that an author finds an edit's place at a glance."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from derivations.checker.advice.edits import Edit
from derivations.checker.syntax.tokens import CLOSERS, OPENERS, Token

SHORTEST = 8
_CLING_TO_THE_LEFT = ("SUB", "SUP", "LBRACE", "PRIME")
_RELATIONS = ("RELATION", "ARROW")
_NEED_MORE = ("SIGN", *_RELATIONS)


def quoted(latex: str, tokens: Sequence[Token], edit: Edit) -> tuple[str, str]:
    """Before and after: the shortest piece that has whole brackets and occurs only once."""
    removes, appends = not edit.text, edit.text.startswith("^")
    fitting = [
        (start, end)
        for start, end in _pieces(tokens, across=edit.kind == "relation")
        if start + appends <= edit.start < end + appends and edit.end <= end
        if not (removes and (start, end) == (edit.start, edit.end))
        if latex.count("{", start, end) == latex.count("}", start, end)
    ]
    fitting.sort(key=lambda span: span[1] - span[0])
    telling = [(a, b) for a, b in fitting if b - a >= SHORTEST and latex.count(latex[a:b]) == 1]
    start, end = next(iter(telling or fitting[::-1]), (0, len(latex)))
    new = replace(edit, start=edit.start - start, end=edit.end - start).applied(latex[start:end])
    return " ".join(latex[start:end].split()), " ".join(new.split())


def _pieces(tokens: Sequence[Token], across: bool) -> Iterator[tuple[int, int]]:
    """`across` lets them reach over the step's own relation."""
    depths = list(accumulate((token.kind in OPENERS) - (token.kind in CLOSERS) for token in tokens))
    cuts = [token.kind not in _CLING_TO_THE_LEFT for token in tokens] + [True]
    for first, token in enumerate(tokens):
        depth = depths[first - 1] if first else 0
        for last in range(first, len(tokens)) if cuts[first] else ():
            relates = depths[last] == 0 and tokens[last].kind in _RELATIONS
            if depths[last] < depth or (relates and not across):
                break
            if depths[last] == depth and cuts[last + 1] and tokens[last].kind not in _NEED_MORE:
                yield token.start, tokens[last].end
