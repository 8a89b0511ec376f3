"""Marks the formulas of a `given` block, from which the browser makes each symbol's tooltip."""

import re

from markupsafe import Markup

from derivations.checker.pages.model import Formula
from derivations.checker.tree.nodes import Axis
from derivations.site.pages.writer import PageWriter

_CLAUSE_END = re.compile(r"[,.;:!?，。；：！？、]")
_JOINING_WORDS = re.compile(
    r"^(?:(?:and|with|let|take|fix|for|where|define|there (?:is|are))\b\s*"
    r"|以及|任取|另设|[和与及设取记]|给定|定义)+"
    r"|(?:\s+(?:is|are|be|by|as|of)|定义为|[为是])$",
    re.IGNORECASE,
)


def meaning(lead_in: str) -> str:
    """The words since the last punctuation mark, without those that only join the sentence."""
    clause = _CLAUSE_END.split(lead_in.rstrip(" :：,，"))[-1].strip()
    return _JOINING_WORDS.sub("", clause).strip()


def declaration(writer: PageWriter, formula: Formula, html: Markup) -> Markup:
    if not formula.blocks or formula.blocks[-1].kind != "given":
        return html
    return Markup('<{0} class="dv-given" data-meaning="{1}">{2}{3}</{0}>').format(
        "div" if formula.display else "span",
        meaning(formula.lead_in),
        html,
        _shape(writer, formula),
    )


def _shape(writer: PageWriter, formula: Formula) -> Markup:
    """A declaration states its shape; that of a defined name is the checker's to tell."""
    assert writer.document
    name = writer.document.names.get(formula)
    if name is None or ":=" not in formula.latex:
        return Markup()
    sizes = r" \times ".join(map(_size, name.value.shape.axes))
    if name.value.shape.columns and not name.value.shape.rows:
        sizes = rf"1 \times {sizes}"
    latex = rf"{name.latex} \in \mathbb{{R}}^{{{sizes}}}"
    return Markup("<template>{}</template>").format(writer.name(latex))


def _size(axis: Axis) -> str:
    from derivations.checker.tree.printer import to_latex

    first, last = to_latex(axis.first), to_latex(axis.last)
    return last if first == "1" else rf"\{{{first}, \dots, {last}\}}"
