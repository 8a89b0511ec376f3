"""MathJax's fonts, cut down to the characters that a site uses and put into its style sheet."""

import re
import tempfile
from base64 import b64encode
from collections.abc import Collection
from hashlib import sha256
from html import unescape
from io import BytesIO
from pathlib import Path

_FACE = re.compile(r'@font-face[^{]*\{[^}]*?MJX-([\w-]+);[^}]*?url\("([^"]+)"\)[^}]*\}')
_MAIN = "@mathjax/mathjax-newcm-font/chtml/woff2/"  # an extension names its own package
_UNNAMED = ("NCM-ZERO", "BRK")  # tiny, and chosen by the style sheet rather than by a class


def with_fonts(css: str, formulas: Collection[str], modules: Path, cache: Path) -> str:
    """Each font that arrives on its own makes the browser lay out the whole page again."""
    used: dict[str, set[str]] = {}
    for html in formulas:
        characters = set(unescape(re.sub("<[^>]*>", "", html)))
        for family in set(re.findall(r"(?:NCM|MHC)-[\w-]+", html)):
            used.setdefault(family, set()).update(characters)

    def face(found: re.Match[str]) -> str:
        family, url = found.groups()
        file = modules / re.sub("^fonts/", _MAIN, url)
        if family in _UNNAMED:
            font = file.read_bytes()
        elif family in used:
            font = _subset(file, "".join(sorted(used[family])), cache)
        else:
            return ""
        return found[0].replace(url, f"data:font/woff2;base64,{b64encode(font).decode()}")

    return _FACE.sub(face, css)


def with_links(css: str, modules: Path) -> tuple[str, dict[str, Path]]:
    """For a preview, which has no time to cut fonts. Gives the files for `fonts/` too."""
    files = {}

    def face(found: re.Match[str]) -> str:
        family, url = found.groups()
        files[f"{family}.woff2"] = modules / re.sub("^fonts/", _MAIN, url)
        return found[0].replace(url, f"fonts/{family}.woff2")

    return _FACE.sub(face, css), files


def _subset(font: Path, characters: str, cache: Path) -> bytes:
    kept = cache / f"{sha256(font.read_bytes() + characters.encode()).hexdigest()[:20]}.woff2"
    if not kept.exists():
        from fontTools import subset

        options = subset.Options(flavor="woff2", name_IDs=["*"], ignore_missing_unicodes=True)
        options.drop_tables += ["ltag"]  # which it would drop anyway, but with a warning
        face, cutter, output = subset.load_font(font, options), subset.Subsetter(options), BytesIO()
        cutter.populate(text=characters)
        cutter.subset(face)
        subset.save_font(face, output, options)
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=cache, delete=False) as scratch:
            scratch.write(output.getvalue())
        Path(scratch.name).replace(kept)
    return kept.read_bytes()
