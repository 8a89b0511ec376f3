"""Placeholders for math in HTML. A page is put together first, and typeset in one batch."""

import re
from html import escape

PLACEHOLDER = re.compile(r'<span data-tex="(inline|display)"(?: data-at="([^"]*)")?>([^<]*)</span>')
# What Markdown would read as markup, were the placeholder put through it.
_MARKUP = {ord(character): f"&#{ord(character)};" for character in "\\*_`[]{}$|~^=+!:\n"}


def tex(latex: str, display: bool = False, at: str = "") -> str:
    """`at` is the formula's number among those of its page, if it is one of them."""
    place = f' data-at="{escape(at)}"' if at else ""
    mode = "display" if display else "inline"
    return f'<span data-tex="{mode}"{place}>{escape(latex).translate(_MARKUP)}</span>'


def prose(text: str) -> str:
    """Plain words with `$math$` among them, as HTML."""
    parts = re.split(r"(?<!\\)\$(.+?)(?<!\\)\$", text, flags=re.DOTALL)
    return "".join(tex(part) if i % 2 else escape(part) for i, part in enumerate(parts))
