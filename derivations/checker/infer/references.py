"""Which earlier equations a formula cites, by their labels or their numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from derivations.checker.infer.lines import Line
from derivations.checker.pages.model import Formula, Page

_NUMBER = r"\d+(?:[.-]\d+)*[a-z]?|\*+"
_LABEL = r"[A-Za-z0-9_:.-]*[A-Za-z0-9_]"
_NUMBERED = rf"(?:式|[Ee]q(?:uation|n)?s?\.?)\s*({_NUMBER})|(?<![A-Za-z])[(（]({_NUMBER})[)）]"
_CITED = re.compile(rf"(?:ref *[{{(]|\{{eq\}}|:eq(?:ref)?:|@(?=eq))({_LABEL})|{_NUMBERED}")
_LABELLED = re.compile(rf"\s*:eqlabel:({_LABEL})")
_ONLY_A_NUMBER = re.compile(rf"(?:公?式|Equation|\\text\{{)?[\s(（]*({_NUMBER})[\s)）}}]*")


def citations(page: Page, lines: Sequence[Line]) -> dict[Line, list[Line]]:
    """A number that is used again means its latest equation."""
    texts = dict(zip(map(id, page.formulas), _citing_texts(page.formulas), strict=True))
    labelled: dict[str, list[Line]] = {}
    found, titled = {}, set[int]()
    for line in (each for each in lines if each.section >= 0):
        chain = line.chain
        own = [*re.findall(r"ref *\{.*?\}", chain.formula.latex), *_remarks(line)]
        own += ("".join(token.text for token in link.relation.note) for link in chain.links)
        keys = _CITED.findall(" ".join([texts[id(chain.formula)], *own]))
        labels = set(_labels(line))
        cited = (each for key in map("".join, keys) for each in labelled.get(key, ()))
        found[line] = list(dict.fromkeys(cited))
        if chain.formula.display and line.section and line.section not in titled:
            titled.add(line.section)
            labels.update(_numbers([page.headings[line.section - 1].text]))
        for label in labels:
            beside = (e for e in labelled.get(label, ()) if e.chain.formula is chain.formula)
            labelled[label] = [line, *beside]
    return found


def _citing_texts(formulas: Sequence[Formula]) -> Iterator[str]:
    """For each, the paragraph that leads up to it, and the words that follow it in its own."""
    lead = ""
    for formula in formulas:
        *earlier, last = formula.before.rstrip().split("\n")
        lead = last if earlier else f"{lead} {last}"
        yield f"{lead} {formula.lead_out}"
        lead = "" if formula.display else f"{lead} {formula.latex}"


def _remarks(line: Line) -> list[str]:
    return [side.written for side in line.chain.remarks]


def _labels(line: Line) -> Iterator[str]:
    chain = line.chain
    yield from filter(None, (chain.label, *(row.label for row in chain.rows)))
    yield from _numbers([*(row.tag for row in chain.rows), *_remarks(line)])
    if chain.formula.display and (found := _LABELLED.match(chain.formula.after)):
        yield found[1]


def _numbers(texts: Sequence[str]) -> Iterator[str]:
    return (found[1] for text in texts if (found := _ONLY_A_NUMBER.fullmatch(text)))
