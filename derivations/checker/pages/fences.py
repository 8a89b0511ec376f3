"""What a fence holds: code, a formula, or Markdown (a MyST directive, or a Pandoc division)."""

import re
from dataclasses import dataclass

from markdown_it.token import Token

from derivations.checker.pages.delimiters import Span

_CODE = re.compile(
    r"code|code-(?:block|cell)|sourcecode|doctest|test(?:code|output)|i?python3?|jupyter-execute|r|rcpp|julia|ojs"
    r"|bash|sh|sql|stan|c|cpp|js|css|octave|matlab|stata|sas|verbatim|comment|dot|graphviz|mermaid"
    r"|tikz|(?:py|web|pyodide).*"
)
_NAME = re.compile(r"\s*\{?\s*(?:#\S+\s+)?([.=#]?)([\w:-]*)(?:[^{}]*\}|\s*\|)?")
_OPTIONS = re.compile(r"(?:\s*?^:[\w-]+:.*)+|\n---\n(?s:.*?)\n---$", re.MULTILINE)
_LABEL = re.compile(r"^:?(?:label|name): *(\S+)", re.MULTILINE)
_CLASS = re.compile(r"^:class:.*\b(given|suppose|pitfall)\b", re.MULTILINE)


@dataclass(frozen=True)
class Fence:
    kind: str  # "code", "math", or the kind of an admonition
    text: str  # the rest of its first line, then its body, with blanks for the options
    label: str
    is_closed: bool
    is_directive: bool

    def equations(self) -> list[Span]:
        """In a directive, a blank line parts two equations."""
        parts = self.is_directive and r"\begin" not in self.text
        found = re.finditer(r"(?m)(?:^[ \t]*\S.*\n?)+" if parts else r"(?s:.+)", self.text)
        return [Span(each.start(), *each.span(), each.end(), True) for each in found]


def read(token: Token) -> Fence:
    name = _NAME.match(token.info)
    assert name and token.map
    sign, kind = name[1], name[2].lower()
    is_directive, is_division = "{" in name[0], token.markup[0] in ":/"
    has_prose = is_division or (is_directive and sign in ("", "=") and kind) or kind[:3] == "ad-"
    if kind in ("math", "katex"):
        kind = "math"
    elif not has_prose or (is_directive and not sign and _CODE.fullmatch(kind)):
        kind = "code"
    elif kind == "theorem" and token.markup[0] != "/":
        kind = "statement"  # other tools mean by it a claim to be proved, not one that is cited
    options = _OPTIONS.match(f"\n{token.content}") if is_directive else None
    settings = options[0] if options else ""
    title = token.info[name.end() :] if is_directive or is_division else ""
    body = re.sub(".", " ", settings) + f"\n{token.content}"[len(settings) :]
    label, role = _LABEL.search(settings), _CLASS.search(settings)
    return Fence(
        role[1] if role and kind not in ("math", "code") else kind,
        title.lstrip() + body,
        label[1] if label else "",
        token.map[1] - token.map[0] > len(re.findall(r".*\n|.+", token.content)) + 1,
        is_directive,
    )
