"""The release's addresses and anchors that a built site has lost.

`python -m tests.release.addresses SITE [PAGE ...]` lists them, as for `site sigmoid/ zh/sigmoid/`.
"""

import re
import sys
from functools import cache
from html import unescape
from pathlib import Path
from tomllib import loads

RELEASED = loads(Path(__file__).with_name("addresses.toml").read_text("utf-8"))
ID = re.compile(r'<[^<>]* id="([^"]*)"')  # parsing a typeset chapter would take seconds
LANGUAGES = {"en": "", "zh": "zh/"}


def spelled_out(anchors):
    """`odds*2` stands for `odds-1` and `odds-2`."""
    for anchor in anchors.split():
        run = re.fullmatch(r"(.+)\*(\d+)", anchor)
        yield from (f"{run[1]}-{n + 1}" for n in range(int(run[2]))) if run else [anchor]


@cache
def released():
    """The anchors at each address."""
    return {
        prefix + address: {*spelled_out(f"{page.get('both', '')} {page.get(language, '')}")}
        for address, page in RELEASED["pages"].items()
        for language, prefix in LANGUAGES.items()
    } | dict.fromkeys(RELEASED["files"], set())


def lost(site, address):
    file = Path(site, address)
    file = file / "index.html" if file.is_dir() else file
    if not file.is_file():
        return [address or "/"]
    anchors = released()[address]
    if anchors:
        anchors = anchors - {*map(unescape, ID.findall(file.read_text("utf-8")))}
    return [f"{address}#{anchor}" for anchor in sorted(anchors)]


if __name__ == "__main__":
    site, *addresses = sys.argv[1:]
    missing = [each for address in addresses or released() for each in lost(site, address)]
    print("\n".join(missing) or "Nothing is lost.")
    sys.exit(bool(missing))
