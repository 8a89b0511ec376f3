"""The plain-text values of a worked instance, set as numbers and matrices."""

import re

from markupsafe import Markup

_ROW = r"\[([^\[\]]*)\]"
_MATRIX = re.compile(rf"\[{_ROW}(?:, *{_ROW})*\]")


def value_html(text: str) -> Markup:
    text = re.sub(r"(?<![\de])-", "−", text)
    if not _MATRIX.fullmatch(text):
        return Markup("{}").format(text.replace("[", "(").replace("]", ")"))
    rows = [row.split(",") for row in re.findall(_ROW, text)]
    cells = Markup("").join(Markup("<span>{}</span>").format(cell) for row in rows for cell in row)
    return Markup('<span class="dv-matrix" style="--columns:{}">{}</span>').format(
        len(rows[0]), cells
    )
