"""The titles of a page's blocks: translated, numbered, and honest about what is not proved."""

import re
from typing import Any

from derivations.site.pages.documents import Document
from derivations.site.pages.theorems import theorems

_BLOCK = re.compile(
    r'(<(?:div|details) class="(?:admonition )?(\w+)[^>]*>\s*)'
    r'(?:(<(?:p class="admonition-title"|summary)>)(.*?)(?=</p>|</summary>))?'
)
_OWN_NUMBER = re.compile(r"^\d+[.、．] *(?!\d)")
_NAMED_BLOCKS = ("pitfall", "theorem", "exercise")  # a title of their own does not hide the kind
_STOCK_BLOCKS = ("question", "summary")  # a theme has its own look for these


def name_blocks(html: str, document: Document, words: dict[str, Any]) -> str:
    names, stated, exercises = words["block"], theorems(document), 0
    is_plain = not (document.chapter or document.shown)

    def titled(found: re.Match[str]) -> str:
        nonlocal exercises
        block, kind, opening, text = found.groups("")
        if kind not in names or (kind in _STOCK_BLOCKS and is_plain):
            return found[0]
        if kind in _STOCK_BLOCKS:
            block = block.replace(">", " data-block>", 1)
        exercises += bool(kind == "exercise" and opening)
        name = f"{names[kind]} {exercises}" if kind == "exercise" else names[kind]
        if text == kind.capitalize():
            text = f'<span class="dv-kind">{name}</span>'
        elif opening and kind in _NAMED_BLOCKS and not text.startswith(names[kind]):
            text = f'<span class="dv-kind">{name}</span> {_OWN_NUMBER.sub("", text)}'
        if kind == "theorem" and (theorem := next(stated, None)):
            standing = words["standing"][theorem.standing]
            text += f' <span class="dv-standing" id="{theorem.id}">{standing}</span>'
        return block + opening + text

    return _BLOCK.sub(titled, html)
