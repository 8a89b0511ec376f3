"""Where a formula begins and ends, and when a dollar sign is only money."""

import re
from dataclasses import dataclass

ENVIRONMENTS = (
    "x*align(?:ed)?(?:at)?|flalign|(?:IEEE)?eqnarray|equation|gather(?:ed)?|multlined?|split"
    "|empheq|array|(?:d|num)?cases|[pbBvV]?matrix"
)
# For each opener: its closer, and whether the formula is displayed.
CLOSERS = {
    "$$": ("$$", True),
    "$`": ("`$", False),
    "{math}`": ("`", False),
    r"\\[": (r"\\]", True),
    r"\\(": (r"\\)", False),
    r"\[": (r"\]", True),
    r"\(": (r"\)", False),
    r"\begin{displaymath}": (r"\end{displaymath}", True),
    r"\begin{dmath}": (r"\end{dmath}", True),
    r"\begin{math}": (r"\end{math}", False),
    '<script type="math/tex; mode=display">': ("</script>", True),
    '<script type="math/tex">': ("</script>", False),
    "{% math %}": ("{% endmath %}", True),
    "{% m %}": ("{% em %}", False),
}


def _spelled(mark: str) -> str:
    """As a pattern. The spaces in a tag of Liquid are optional."""
    return re.escape(mark).replace(r"%\ ", "% *").replace(r"\ %", " *%")


OPENER = re.compile(
    "|".join([*map(_spelled, CLOSERS), r"\$", rf"\\begin *\{{(?:{ENVIRONMENTS})\*?\}}"])
)
# Pandoc takes a macro's definition from a line of its own, without dollars.
_BARE_MACRO = re.compile(r"^\\(?:(?:re)?newcommand|DeclareMathOperator)\b.*\}(?= *$)", re.M)
# Their content is not prose, and runs to the closer whatever lies between.
VERBATIM = re.compile(r"<!--|<(pre|code|script|style)(?:\s[^<>]*)?>", re.IGNORECASE)

_WORDS = r"\\(?:text[a-z]*|mbox|tag|label)\s*\{[^{}]*\}"
_UP_TO_DOLLAR = re.compile(rf"(?:{_WORDS}|\\.|[^$\\])*+(?=\$)", re.DOTALL)
_NOT_PROSE = re.compile(rf"{_WORDS}|\\[A-Za-z]+|\\.|%.*")
_SIGN = re.compile(r"[\\=^_<>≤≥≠∈＝]")
_WORD = re.compile(r"[A-Za-z]{2}|[\u4e00-\u9fff]")
_SENTENCE = re.compile(r"[A-Za-z]{2,},? [A-Za-z]{2,},? [A-Za-z]{2,}|[\u4e00-\u9fff]{2}")
# Between two operators, as in `a + bx + c`, the letters are a product.
_LONE_WORD = re.compile(r"(?<![-+*/])\s[A-Za-z]{2,}\s|\s[A-Za-z]{2,}\s(?![-+*/])")
_COMPUTED = re.compile(r"`(?:r|\{\w+\}) [^`]*`")  # a value that knitr or Quarto fills in
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_MARKDOWN = re.compile(r"^[ \t>]*(?:#+ |```|~~~|!!!|\?\?\?)|\$", re.MULTILINE)
_PROSE_LINE = re.compile(r"^[ \t>]*[A-Za-z][a-z]+(?: [A-Za-z]+)*[.,:]?[ \t]*$", re.MULTILINE)

DISPLAY = re.compile(
    rf"\$\$(?=[^$=<>\\]*+[^$]+\$\$)|(?<!\\)\\\[(?=[^\[=]*+=[^\[]*?\\\])"
    rf"|\\begin\{{(?:displaymath|{ENVIRONMENTS})\*?\}}"
)
_CODE = re.compile(r"(`+)(?!`).*?(?<!`)\1(?!`)|\\?.", re.DOTALL)
_COMMAND = r"\\(?:[dt]?frac|sum|prod|int|sqrt|partial|nabla|cdot|math[a-z]+)(?![A-Za-z])"
_UNREAD = {
    "a formula that is a picture is not checked": (
        r"(?:/equation\?tex=|codecogs\.com/[\w.]+\?|render/math\?math=)\S*?(?:=|%3D)"
    ),
    "a formula in this markup is not checked: put it between `$$`": (
        r"<(?:d-)?math\b|\[(?:math|latex|tex)\].{,999}=|"
        r"\{(?:%|\{[<%]) *(?:math|katex)\b|^\.\. math::"
        r"""|class=["']math[^>]{,99}>[^<]*=|(＄＄|\\\$\\\$)[^$＄]*=[^$＄]*\1|\\\\begin\{"""
        r"|\A`\$\$[^`]*=[^`]*\$\$`\Z"
    ),
    "this looks like a formula that has lost its delimiters: put it between `$$`": (
        rf"^\[\n.*=.*\n\]$|^(?=.*=).*?{_COMMAND}"
    ),
}


@dataclass(frozen=True)
class Span:
    """`text[start:stop]` is the LaTeX, and `text[at:end]` has its delimiters too."""

    at: int
    start: int
    stop: int
    end: int
    display: bool


def formula_at(text: str, at: int, limit: int) -> Span | None:
    """The formula that opens at `text[at]` and closes before `limit`."""
    if macro := _BARE_MACRO.match(text, at, limit):
        return Span(at, at, macro.end(), macro.end(), False)
    opener = OPENER.match(text, at, limit)
    if not opener:
        return None
    mark, start = re.sub(r"% *(\w+) *%", r"% \1 %", opener.group()), opener.end()
    if mark == "$":
        return _between_dollars(text, start, limit)
    bare = mark not in CLOSERS
    closer, display = CLOSERS.get(mark) or (mark.replace("begin", "end", 1), True)
    found = re.compile(_spelled(closer)).search(text, start, limit)
    if not found:
        return None
    stop, end = found.span()
    if _lost_its_partner(text[start:stop], text[stop : stop + 200]):
        return None
    if bare:
        return Span(at, at, end, end, True)
    if mark.endswith("[") and not _SIGN.search(text, start, stop):
        return None  # \[1\] is how Markdown writes plain brackets
    return Span(at, start, stop, end, display)


def verbatim_end(text: str, at: int, limit: int) -> int | None:
    """The end of the comment or the HTML code element that opens at `text[at]`."""
    opener = VERBATIM.match(text, at, limit)
    if not opener:
        return None
    closer = f"</{opener[1]}>" if opener[1] else "-->"
    stop = text.find(closer, opener.end(), limit)
    if stop < 0 or (opener[1] and text.find(opener[0], opener.end(), stop) >= 0):
        return None  # only mentioned: the closer is that of a later one
    return stop + len(closer)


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


def unread_mathematics(text: str) -> tuple[str, int] | None:
    """A message and an offset, if mathematics stands outside the formulas and code of `text`."""
    if not any(re.search(pattern, text, re.MULTILINE) for pattern in _UNREAD.values()):
        return None
    rest, at = [], 0
    while piece := _CODE.match(text, at):
        span = formula_at(text, at, len(text))
        end = span.end if span else verbatim_end(text, at, len(text)) or piece.end()
        is_code = piece[1] and piece[0] != text  # blogdown puts a whole display in backticks
        rest.append(piece[0] if end == piece.end() and not is_code else " " * (end - at))
        at = end
    for message, pattern in _UNREAD.items():
        if found := re.search(pattern, "".join(rest), re.MULTILINE):
            return message, found.start()
    return None


def _between_dollars(text: str, start: int, limit: int) -> Span | None:
    match = _UP_TO_DOLLAR.match(text, start, limit)
    if not match:
        return None
    latex, stop = match.group(), match.end()
    if not latex.strip() or "`" in _COMPUTED.sub("", latex) or _BLANK_LINE.search(latex):
        return None
    bare = _NOT_PROSE.sub(" ", latex)
    signs, words = _SIGN.search(latex), _WORD.search(bare)
    padded = latex != latex.strip()
    if latex[0].isdigit():
        unfinished = latex[-1] in " \n=<>+-"
        next_is_price = text[stop + 1 : stop + 2].isdigit() and (words or not signs or unfinished)
        if next_is_price or (latex[-1].isspace() and (words or not signs)):
            return None
    if not signs and (_SENTENCE.search(bare) or _LONE_WORD.search(bare) or (padded and words)):
        return None
    if latex[-1].isspace() and not latex[0].isspace() and _SENTENCE.search(bare):
        return None
    # A display between single dollars: on lines of their own, or ending in `\\` as on Zhihu.
    display = latex[0] == latex[-1] == "\n" or latex.rstrip().endswith("\\\\")
    return Span(start - 1, start, stop, stop + 1, display)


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
