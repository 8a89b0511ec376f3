"""A page's way through Markdown: its formulas leave as tokens, and come back as HTML."""

import re
from html import escape, unescape

from markupsafe import Markup

from derivations.checker.pages.model import Formula
from derivations.site.pages.derivation import derivation, is_puzzle
from derivations.site.pages.documents import Document
from derivations.site.pages.symbols.tooltips import with_meanings
from derivations.site.pages.writer import REFERENCE, PageWriter
from derivations.site.typeset.audit import RAW, Rendering, line_of
from derivations.site.typeset.formulas import TOKEN, replace_formulas
from derivations.site.typeset.tex import tex

_NOT_PROSE = r"<!--.*?-->|<(?P<raw>pre|code|script|style)\b.*?</(?P=raw)>|<[^>]*>"
_CHINESE = "[\u3000-\u9fff\uff00-\uffef]"
_PIECE = re.compile(
    rf"(?P<markup>{_NOT_PROSE})|(?P<reference>{REFERENCE.pattern})|(?P<dollar>\\?\$)"
    r"|(?P<environment>\\begin\{\w+\*?\})"
    rf"|(?P<wrap>(?<={_CHINESE})\n *(?={_CHINESE}))"
    r"|(?P<before>[(（“]*)\ue000(?P<number>\d+)\ue001(?P<after>[,.:;?!)，。：；？！、）”]*)",
    re.DOTALL,
)
_PRICE = re.compile(  # matched at the sign
    r"\$ ?\d[\d,.]*+(?:[kKmMB]|bn)?(?![A-Za-z\\^_({]| *(?:=|&[lg]t;|\\|[+*-] *[a-z]\b))"
    r"|(?<=\d)\$(?![A-Za-z\d\\$])"
)


def take_formulas(document: Document) -> str:
    lines = document.source.split("\n")

    def token(number: int, formula: Formula) -> str:
        in_heading = re.match(r"[\s>]*#+ ", lines[formula.position().line - 1])
        return tex(formula.latex, at=str(number)) if in_heading else f"\ue000{number}\ue001"

    return replace_formulas(document.source, document.page, token)


def portable(document: Document) -> str:
    """The Markdown for other plugins to quote, as a blog's index does: formulas stand alone."""

    def placeholder(_: int, formula: Formula) -> str:
        latex = REFERENCE.sub(lambda m: rf"({document.numbers.get(m[2], '')})", formula.latex)
        return tex(document.macros_at(formula.position()) + latex, formula.display)

    return replace_formulas(document.source, document.page, placeholder)


def audit(markdown: str, html: str, writer: PageWriter) -> None:
    """Records a fault wherever `html`, made from `markdown`, is not what was checked."""
    rendering, document = Rendering(html), writer.document
    for line, message in rendering.differences(document.page.formulas if document else ()):
        writer.fault(line, message)
    for written in rendering.raw_formulas(markdown):
        if not document or written.startswith(("\\(", "\\[")):  # the others show in the HTML
            first = written.partition("\n")[0]
            line = line_of(document.source if document else markdown, first, written)
            writer.fault(line, f"`{first}`: {RAW}")


def restore_formulas(html: str, writer: PageWriter) -> str:
    assert writer.document
    return _Restorer(writer, writer.document).run(html)


class _Restorer:
    def __init__(self, writer: PageWriter, document: Document) -> None:
        self.writer, self.document = writer, document
        self.formulas = document.page.formulas
        self.waiting: list[str] = []  # details of inline steps, which go after their paragraph

    def run(self, html: str) -> str:
        html = re.sub(r"<p>(.*?)</p>", self._lift_displays, html, flags=re.DOTALL)
        return _PIECE.sub(self._piece, html) + "".join(self.waiting)

    def _lift_displays(self, paragraph: re.Match[str]) -> str:
        def lift(token: re.Match[str]) -> str:
            return f"</p>{token[0]}<p>" if self.formulas[int(token[1])].display else token[0]

        return re.sub(r"<p>\s*</p>", "", TOKEN.sub(lift, paragraph[0]))

    def _piece(self, found: re.Match[str]) -> str:
        if found["markup"]:
            return self._markup(found[0])
        if found["wrap"]:  # a browser would show it as a space
            return ""
        if found["dollar"]:
            if found[0] != "$" or _PRICE.match(found.string, found.start()):
                return "$"
            message = r"a stray `$`: close the formula, or write `\$` for a dollar sign"
            return self.writer.fault(self._line_of(found), message, "$")
        if found["environment"]:
            return self.writer.fault(self._line_of(found), RAW, found[0])
        if found["reference"]:
            line = self.document.source.partition(found[0])[0].count("\n") + 1
            return self.writer.math(found[0], line)
        formula = self.formulas[int(found["number"])]
        html = str(self._formula(formula))
        whole = found["before"] + html + found["after"]
        if formula.display or whole == html or "dv-long" in html:
            return whole
        return f'<span class="dv-together">{whole}</span>'  # no line starts with a comma

    def _markup(self, markup: str) -> str:
        markup = TOKEN.sub(lambda token: escape(self.formulas[int(token[1])].latex), markup)
        if markup not in ("</p>", "</li>", "</td>"):
            return markup
        details, self.waiting = "".join(self.waiting), []
        return markup + details if markup == "</p>" else details + markup

    def _formula(self, formula: Formula) -> Markup:
        if formula.display:
            return derivation(self.writer, formula)
        html = self.writer.math(formula.latex, formula.position())
        html = with_meanings(self.writer, formula, html)
        if anchor := self.document.anchors.get(formula):
            html = Markup('<span id="{}" class="dv-repeated">{}</span>').format(anchor, html)
        for row in self.document.rows.get(formula, ()):
            html += Markup("").join(Markup('<span id="{}"></span>').format(x) for x in row.labels)
        if steps := self.document.shown_in.get(formula):
            values = {"steps": steps, "concealed": is_puzzle(formula)}
            html += self.writer.render("marks.html", **values)
            self.waiting.append(str(self.writer.render("details.html", **values)))
        return html

    def _line_of(self, found: re.Match[str]) -> int:
        html = found.string
        line = html[html.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0]
        text = TOKEN.sub(lambda token: f"${self.formulas[int(token[1])].latex}$", line)
        return line_of(self.document.source, found[0], unescape(re.sub("<[^>]*>", "", text)))
