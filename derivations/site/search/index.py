"""One language's search index: the plain words of each section."""

import json
import re
from html import unescape

_HEADING = re.compile(r'<h([1-3])\b[^>]*?(?: id="([^"]*)")?[^>]*?>(.*?)</h\1>', re.DOTALL)
_UNREAD = re.compile(
    r"<!--.*?-->|<(script|style|svg|template|pre|button)\b.*?</\1>"
    r'|<div class="dv-(?:details|opening|draft|counterexample|left|line)\b.*?</div>'
    r'|<a class="(?:headerlink|anchor-link)".*?</a>|<code>[^<]*[\\$][^<]*</code>',
    re.DOTALL,
)
_MATH = re.compile(r"<mjx-container.*?(<math.*?</math>).*?</mjx-container>", re.DOTALL)
_NOT_FLAT = re.compile(r"<m(?:sub|sup|frac|over|under|table|sqrt|root)")


def sections(url: str, title: str, html: str) -> list[list[str]]:
    """For each section: its URL, the page's title, its heading and its words."""
    html = _MATH.sub(_spoken, _UNREAD.sub(" ", html))
    found = [[url, title, "", ""]]
    done = 0
    for heading in _HEADING.finditer(html):
        found[-1][3] += _plain(html[done : heading.start()])
        anchor = re.search(r' id="([^"]*)"', heading[0].partition(">")[0])
        if heading[1] != "1" and anchor:
            found.append([f"{url}#{anchor[1]}", title, _plain(heading[3]), ""])
        done = heading.end()
    found[-1][3] += _plain(html[done:])
    return found


def index_script(entries: list[list[str]]) -> bytes:
    """A script rather than JSON, so that it loads from a folder as well as from a server."""
    return f"window.dvSearchIndex = {json.dumps(entries, ensure_ascii=False)};".encode()


def _spoken(math: re.Match[str]) -> str:
    return "…" if _NOT_FLAT.search(math[1]) else re.sub(r"<[^>]*>", "", math[1])


def _plain(html: str) -> str:
    html = re.sub(r"</?(?:span|a|b|i|em|strong|code)\b[^>]*>", "", html)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())
