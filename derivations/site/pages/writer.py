"""What every part of a page is written with: templates, words, MathJax and a list of faults."""

import re
from dataclasses import dataclass, field
from html import unescape
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from derivations.checker.pages.model import Position
from derivations.gate.report import Failure
from derivations.site.pages.documents import Document
from derivations.site.pages.symbols.declarations import Declarations, Meaning
from derivations.site.pages.values import value_html
from derivations.site.pages.words import words
from derivations.site.typeset.rows import outermost, without_notes
from derivations.site.typeset.tex import PLACEHOLDER, prose
from derivations.site.typeset.typesetter import Typeset, Typesetter

Place = Position | int  # a line alone cannot tell which macros are in force halfway along it

REFERENCE = re.compile(r"\\(eqref|ref)\s*\{([^{}]*)\}")
_TEXT_COMMANDS = (r"\text", r"\textrm", r"\mbox")
_IN_TEXT = re.compile(rf"(?<!\\)\$(.+?)(?<!\\)\$|\\\((.+?)\\\)|({REFERENCE.pattern})")
_SPACES = re.compile(r"(?:\s|~|\\[ ,;:]|\\q?quad\b)+")


class _KeysFirst(Environment):
    """`words.clear` is the word, and not the method of a dictionary."""

    def getattr(self, obj: Any, attribute: str) -> Any:
        is_key = isinstance(obj, dict) and attribute in obj
        return obj[attribute] if is_key else super().getattr(obj, attribute)


_TEMPLATES = _KeysFirst(
    loader=PackageLoader("derivations.site.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters["value"] = value_html
_TEMPLATES.filters["prose"] = lambda text: Markup(prose(text))


@dataclass
class PageWriter:
    """Writes on one page. `document` is where the formulas come from: that page, or another."""

    typesetter: Typesetter
    language: str
    root: str  # from this page to the site's root
    faults: list[Failure]
    file: str
    document: Document | None = None
    code_urls: dict[tuple[str, str], str] = field(default_factory=dict)  # by page and check
    meanings: dict[str, Meaning] = field(default_factory=dict)  # by the key that marks a letter
    declarations: dict[str, Declarations] = field(default_factory=dict)  # by page
    browser: int = 0  # megabytes that it takes to run the checker there; 0 if that is not offered
    playground: str = ""  # its URL from the site's root, if there is one

    @property
    def words(self) -> dict[str, Any]:
        return words(self.language)

    def render(self, template: str, **values: Any) -> Markup:
        html = _TEMPLATES.get_template(template).render(w=self, words=self.words, **values)
        return Markup(html.strip())

    def fault(self, line: Place, message: str, text: str = "") -> Markup:
        """Records a fault, and gives what a draft shows in its place."""
        file = self.document.path if self.document else self.file
        self.faults.append(Failure(file, line if isinstance(line, int) else line.line, message))
        return Markup('<span class="dv-fault"><code>{}</code> {}</span>').format(text, message)

    def typeset(self, latex: str, line: Place = 0, display: bool = False) -> Typeset:
        plain = REFERENCE.sub(lambda found: rf"\text{{{self._number(found, line)}}}", latex)
        macros = self.document.macros_at(line) if self.document else ""
        result = self.typesetter.typeset(macros + without_notes(plain), display)
        if result.error:
            return Typeset(self.fault(line, f"TeX error: {result.error}", latex))
        return result

    def math(self, latex: str, line: Place = 0, display: bool = False) -> Markup:
        if reference := REFERENCE.fullmatch(latex.strip()):
            return self.reference(reference, line)
        result = self.typeset(latex, line, display)
        if display:
            return Markup(f'<span class="dv-display dv-scroll">{result.html}</span>')
        if "<mjx-break" in result.html:
            return Markup(f'<span class="dv-long dv-scroll">{result.html}</span>')
        return Markup(result.html)

    def name(self, latex: str, line: Place = 0) -> Markup:
        """LaTeX that the checker wrote. The author cannot mend it, so it is never a fault."""
        macros = self.document.macros_at(line) if self.document else ""
        result = self.typesetter.typeset(macros + latex)
        return Markup("<code>{}</code>").format(latex) if result.error else Markup(result.html)

    def reference(self, found: re.Match[str], line: Place) -> Markup:
        number = self._number(found, line)
        if not self.document or found[2] not in self.document.numbers:
            return Markup('<span class="dv-fault">{}</span>').format(number)
        page = "" if self.document.path == self.file else self.root + self.document.url
        return Markup('<a class="dv-ref" href="{}#{}">{}</a>').format(page, found[2], number)

    def reason(self, latex: str, line: Place = 0) -> Markup:
        r"""Each `\text` becomes words that can wrap; what lies between is math."""
        parts, done = [], 0
        tokens = list(outermost(latex))
        for command, opener, closer in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if opener[0] != "{" or command[0] not in (*_TEXT_COMMANDS, r"\eqref", r"\ref"):
                continue
            whole, inside = (
                latex[command.start() : closer.end()],
                latex[opener.end() : closer.start()],
            )
            parts.append(self._between(latex[done : command.start()], line))
            is_text = command[0] in _TEXT_COMMANDS
            parts.append(self._text(inside, line) if is_text else self.math(whole, line))
            done = closer.end()
        return Markup("").join([*parts, self._between(latex[done:], line)])

    def fill_placeholders(self, html: str) -> str:
        def fill(found: re.Match[str]) -> str:
            own = self.document and found[2] and self.document.page.formulas[int(found[2])]
            return self.math(unescape(found[3]), own.position() if own else 0, found[1] != "inline")

        return PLACEHOLDER.sub(fill, html)

    def _between(self, latex: str, line: Place) -> Markup:
        if re.fullmatch(r"[ ,.;:]*", spaced := _SPACES.sub(" ", latex)):
            return Markup(spaced)
        return Markup(" {} ").format(self.math(latex.strip() + " " * latex.endswith("\\ "), line))

    def _text(self, text: str, line: Place) -> Markup:
        parts, done = [], 0
        for found in _IN_TEXT.finditer(text):
            latex = found[1] or found[2] or found[3]
            parts += [self._words(text[done : found.start()], line), self.math(latex, line)]
            done = found.end()
        return Markup("").join([*parts, self._words(text[done:], line)])

    def _words(self, text: str, line: Place) -> str:
        if re.search(r"\\[A-Za-z]|(?<!\\)[{}$]", text):  # markup that only TeX can set
            return self.math(rf"\text{{{text}}}", line)
        return re.sub(r"\\(.)", r"\1", _SPACES.sub(" ", text)).replace("--", "–").replace("'", "’")

    def _number(self, found: re.Match[str], line: Place) -> str:
        number = self.document.numbers.get(found[2]) if self.document else None
        if number is None:
            self.fault(line, f"`{found[0]}` refers to no label of this page")
        return f"({number or '??'})" if found[1] == "eqref" else number or "??"
