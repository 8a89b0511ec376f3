"""Prints the chapters as one PDF in each language: `python -m derivations.site.book`."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from html import escape
from itertools import count
from pathlib import Path
from urllib.parse import urljoin

from pypdfium2 import PdfDocument, raw

from derivations.site.errors import SiteError
from derivations.site.pages.assets import ASSETS

# Chrome first: Ubuntu allows it a sandbox, and denies one to a Chromium that is not the snap.
BROWSERS = ("google-chrome", "chromium", "chromium-browser", "chrome", "msedge")
_FLAGS = (
    "--headless",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-first-run",
    "--no-pdf-header-footer",
    "--generate-pdf-document-outline",
)
# Chromium would lay the whole book out for its window, which takes as long as for the paper.
_STYLE = "<style>@page { size: A4; } @media screen { body { display: none; } }</style>"
# The same pages in less time: nothing is painted, and the MathML for screen readers takes no room.
_DRAFT = """<style>
article { visibility: hidden; }
article mjx-assistive-mml { display: none !important; }
</style>"""
_ARTICLE = re.compile(r"<article\b.*?</article>", re.DOTALL)
_STYLE_SHEET = re.compile(r'<link rel="stylesheet" href="([^"]*)">')
_ATTRIBUTE = re.compile(r' (href|src|id)="([^"]*)"')


def book_html(
    site: Path,
    language: str,
    title: str,
    chapters: list[list[str]],
    pages: dict[int, int] | None = None,
) -> str:
    """One document of all the chapters, whose links to each other stay within it."""
    home = site.resolve().as_uri() + "/"
    numbers = {urljoin(home, url): number for number, (url, _) in enumerate(chapters, 1)}
    styles, articles, contents = [], [], []
    for number, (url, name) in enumerate(chapters, 1):
        html = (site / (url if url.endswith(".html") else f"{url}index.html")).read_text("utf-8")
        address = urljoin(home, url)
        styles += [urljoin(address, style) for style in _STYLE_SHEET.findall(html)]
        article = _relink(_ARTICLE.findall(html)[0], address, numbers)
        articles.append(f'<div class="book-chapter" id="c{number}">{article}</div>')
        page = f"<span>{(pages or {}).get(number, '')}</span>"
        contents.append(f'<li><a href="#c{number}">{escape(name)}{page}</a></li>')
    links = "".join(f'<link rel="stylesheet" href="{style}">' for style in dict.fromkeys(styles))
    return (
        f'<!doctype html><html lang="{language}"><meta charset="utf-8">'
        f"<title>{escape(title)}</title>{links}{_STYLE}"
        '<body dir="ltr" data-md-color-scheme="default"><div class="md-typeset book-cover">'
        f"<h1>{escape(title)}</h1><ol>{''.join(contents)}</ol></div>{''.join(articles)}"
    )


def _relink(article: str, address: str, numbers: dict[str, int]) -> str:
    def attribute(found: re.Match[str]) -> str:
        name, value = found.groups()
        if name == "id":  # an SVG refers to its own parts in ways that this does not see
            in_svg = article.rfind("<svg", 0, found.start()) > article.rfind(
                "</svg", 0, found.start()
            )
            return found[0] if in_svg else f' id="c{numbers[address]}-{value}"'
        page, _, anchor = urljoin(address, value).partition("#")
        if name == "href" and page in numbers:
            return f' href="#c{numbers[page]}{"-" if anchor else ""}{anchor}"'
        if name == "href" and page.startswith("file:"):
            return ""  # a page that is not in the book
        return f' {name}="{urljoin(address, value)}"'

    unfolded = article.replace("<details ", "<details open ").replace(' loading="lazy"', "")
    return _ATTRIBUTE.sub(attribute, unfolded)


def find_browser() -> str:
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else BROWSERS
    for path in filter(None, map(shutil.which, names)):
        return path
    raise SiteError(
        "Printing needs Chromium or Chrome: put it on the PATH, or name it in CHROMIUM."
    )


def scratch_parent(browser: str) -> Path | None:
    """Where the browser sees our files. A snap, as Ubuntu's Chromium is, has its own /tmp."""
    if not browser.startswith("/snap/bin/"):
        return None
    folder = Path.home() / "snap" / Path(browser).name / "common"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def print_books(site: Path, output: Path, browser: str) -> list[Path]:
    contents = site / ASSETS / "contents.json"
    if not contents.exists():
        raise SiteError(f"{site} holds no built site; run `mkdocs build` first.")
    output.mkdir(parents=True, exist_ok=True)
    books = []
    with tempfile.TemporaryDirectory(
        dir=scratch_parent(browser), ignore_cleanup_errors=True
    ) as top:
        scratch = Path(top)
        copy = shutil.copytree(site, scratch / "site", ignore=shutil.ignore_patterns("code", ".*"))
        for language, edition in json.loads(contents.read_bytes()).items():
            if not edition["chapters"]:
                raise SiteError("No page names a `chapter` in its front matter: the book is empty.")
            # Chromium has no `target-counter`, so a first print finds where the chapters begin.
            draft = book_html(copy, language, **edition).replace("<body", _DRAFT + "<body", 1)
            pages = _first_pages(_print(draft, scratch, browser))
            html = book_html(copy, language, **edition, pages=pages)
            books.append(output / f"book-{language}.pdf")
            books[-1].write_bytes(_print(html, scratch, browser))
    return books


def _print(html: str, scratch: Path, browser: str) -> bytes:
    page, pdf = scratch / "book.html", scratch / "book.pdf"
    page.write_text(html, "utf-8")
    pdf.unlink(missing_ok=True)
    flags = [*_FLAGS, f"--user-data-dir={scratch / 'profile'}", f"--print-to-pdf={pdf}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    run = subprocess.run([browser, *flags, page.as_uri()], capture_output=True, text=True)
    if not pdf.exists():
        raise SiteError(f"{browser} printed nothing:\n{run.stderr}")
    return pdf.read_bytes()


def _first_pages(pdf: bytes) -> dict[int, int]:
    """The page on which each chapter begins, by the chapter's number."""
    pages = {}
    with PdfDocument(pdf) as document:
        for number in count(1):
            place = raw.FPDF_GetNamedDestByName(document, f"c{number}".encode())
            if not place:
                break
            pages[number] = raw.FPDFDest_GetDestPageIndex(document, place) + 1
    return pages


def main() -> int:
    parser = argparse.ArgumentParser("python -m derivations.site.book", description=__doc__)
    parser.add_argument("--site", type=Path, help="a built site; without it, one is built first")
    parser.add_argument("--output", type=Path, default=Path("build"), help="default: build")
    options = parser.parse_args()
    try:
        browser = find_browser()
        with tempfile.TemporaryDirectory() as scratch:
            build = [sys.executable, "-m", "mkdocs", "build", "--site-dir", scratch]
            if not options.site and subprocess.run(build).returncode:
                return 1
            print(*print_books(options.site or Path(scratch), options.output, browser), sep="\n")
    except SiteError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
