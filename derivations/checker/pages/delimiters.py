"""Where a formula begins and ends, and when a dollar sign is only money."""

import re
from dataclasses import dataclass

ENVIRONMENTS = "align|alignat|aligned|flalign|eqnarray|equation|gather|gathered|multline|split"
CLOSERS = {
    "$$": "$$",
    "$`": "`$",
    r"\\[": r"\\]",
    r"\\(": r"\\)",
    r"\[": r"\]",
    r"\(": r"\)",
}
OPENER = re.compile(
    "|".join([*map(re.escape, CLOSERS), r"\$", rf"\\begin\{{(?:{ENVIRONMENTS})\*?\}}"])
)
# Their content is not prose, and runs to the closer whatever lies between.
VERBATIM = re.compile(r"<!--|<(pre|code|script|style)(?:\s[^<>]*)?>", re.IGNORECASE)

_WORDS = r"\\(?:text[a-z]*|mbox|tag|label)\s*\{[^{}]*\}"
_UP_TO_DOLLAR = re.compile(rf"(?:{_WORDS}|\\.|[^$\\])*+(?=\$)", re.DOTALL)
_NOT_PROSE = re.compile(rf"{_WORDS}|\\[A-Za-z]+|\\.|%.*")
_SIGN = re.compile(r"[\\=^_<>≤≥≠∈＝]")
_WORD = re.compile(r"[A-Za-z]{2}|[\u4e00-\u9fff]")
_SENTENCE = re.compile(r"[A-Za-z]{2,},? [A-Za-z]{2,},? [A-Za-z]{2,}|[\u4e00-\u9fff]{2}")
_LONE_WORD = re.compile(r"\s[A-Za-z]{2,}\s")
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_MARKDOWN = re.compile(r"^[ \t>]*(?:#+ |```|~~~|!!!|\?\?\?)|\$", re.MULTILINE)
_PROSE_LINE = re.compile(r"^[ \t>]*[A-Za-z][a-z]+(?: [A-Za-z]+)*[.,:]?[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class Span:
    """`text[start:stop]` is the LaTeX, and the closing delimiter ends at `end`."""

    start: int
    stop: int
    end: int
    display: bool


def formula_at(text: str, at: int, limit: int) -> Span | None:
    """The formula that opens at `text[at]` and closes before `limit`."""
    opener = OPENER.match(text, at, limit)
    if not opener:
        return None
    mark, start = opener.group(), opener.end()
    if mark == "$":
        return _between_dollars(text, start, limit)
    bare = mark not in CLOSERS
    closer = mark.replace("begin", "end", 1) if bare else CLOSERS[mark]
    stop = text.find(closer, start, limit)
    if stop < 0 or _lost_its_partner(text[start:stop], text[stop : stop + 200]):
        return None
    end = stop + len(closer)
    if bare:
        return Span(at, end, end, True)
    if mark.endswith("[") and not _SIGN.search(text, start, stop):
        return None  # \[1\] is how Markdown writes plain brackets
    return Span(start, stop, end, mark.endswith(("$$", "[")))


def verbatim_end(text: str, at: int, limit: int) -> int | None:
    """The end of the comment or the HTML code element that opens at `text[at]`."""
    opener = VERBATIM.match(text, at, limit)
    if not opener:
        return None
    closer = f"</{opener[1]}>" if opener[1] else "-->"
    stop = text.find(closer, opener.end(), limit)
    return None if stop < 0 else stop + len(closer)


def unclosed_at(text: str, at: int, limit: int) -> str:
    """The delimiter at `text[at]`, which opens no formula, if it was surely meant to."""
    opener = OPENER.match(text, at, limit)
    if not opener:
        return ""
    mark, rest = opener.group(), text[opener.end() : min(limit, at + 400)]
    if mark == "$":
        meant = re.match(r"(?![\d\s]|[A-Z_]{2})(?:(?![A-Za-z]{2,} [A-Za-z]{2})[^$`\n])*=", rest)
        return mark if meant else ""
    return mark if mark.startswith(r"\begin") or "=" in rest else ""


def _between_dollars(text: str, start: int, limit: int) -> Span | None:
    match = _UP_TO_DOLLAR.match(text, start, limit)
    if not match:
        return None
    latex, stop = match.group(), match.end()
    if not latex.strip() or "`" in latex or _BLANK_LINE.search(latex):
        return None
    bare = _NOT_PROSE.sub(" ", latex)
    signs, words = _SIGN.search(latex), _WORD.search(bare)
    padded = latex != latex.strip()
    if latex[0].isdigit():
        next_is_price = text[stop + 1 : stop + 2].isdigit() and (words or not signs)
        if next_is_price or (latex[-1].isspace() and (words or not signs)):
            return None
    if not signs and (_SENTENCE.search(bare) or _LONE_WORD.search(bare) or (padded and words)):
        return None
    if latex[-1].isspace() and not latex[0].isspace() and _SENTENCE.search(bare):
        return None
    return Span(start, stop, stop + 1, False)


def _lost_its_partner(latex: str, rest: str) -> bool:
    """Whether the delimiter that ends `latex`, and begins `rest`, is the next formula's."""
    _, *others = _BLANK_LINE.split(latex)
    for paragraph in others:
        bare = _NOT_PROSE.sub(" ", paragraph)
        if _SENTENCE.search(bare) or _MARKDOWN.search(bare):
            return True
        if _PROSE_LINE.search(paragraph) and not _SIGN.search(paragraph):
            return True
    after_blank_line = bool(others) and not others[-1].strip(" \t>")
    following = _BLANK_LINE.split(rest[2:])[0].partition("$")[0]
    return after_blank_line and rest.startswith("$$") and bool(_SIGN.search(following))
