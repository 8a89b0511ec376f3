"""`mkdocs serve` on a copy of the site: until a first chapter, and from an edit to its verdict."""

import re
import shutil
import statistics
import sys
import time

from derivations.site.typeset.packages import node_modules
from tests.benchmarks.measure import ROOT, Row, seconds
from tests.site.serving import serving, verdicts

PAGE = "sigmoid"
EDITS = 3


def preview(folder):
    """Nothing is cached but MathJax's package, and the rest of the book is checked meanwhile."""
    config = (ROOT / "mkdocs.yml").read_text("utf-8")
    in_place = re.sub(r"derivations/site/", lambda at: f"{ROOT.as_posix()}/{at[0]}", config)
    ours, plain = copy(folder / "ours", in_place), copy(folder / "plain", without_us(config))
    installed = node_modules(ROOT / ".cache" / "site").parent
    shutil.copytree(installed, ours / ".cache" / "site" / installed.name, symlinks=True)
    build = [sys.executable, "-m", "mkdocs", "build", "--quiet", "-f", plain / "mkdocs.yml"]
    builds = [seconds(build)]
    start = time.perf_counter()
    with serving(ours) as server:
        server.page_when(f"{PAGE}/", verdicts)
        first = time.perf_counter() - start
        html = server.page_when(f"{PAGE}/", lambda html: "pending" not in verdicts(html).values())
        meant = html.count('data-verdict="refuted"')
        edit = edit_seconds(ours, server, lambda html: html.count('data-verdict="refuted"') > meant)
    builds += [seconds(build), seconds(build)]
    with serving(plain) as server:
        server.page_when(f"{PAGE}/", bool)
        rebuild = edit_seconds(plain, server, bool)
    built = statistics.median(builds)
    yield Row("from `mkdocs serve` to a first chapter, against a plain build", first, built, 5)
    yield Row("from an edit to its verdict, against a plain build", edit, built, 1)
    yield Row("the same, against an edit under a plain `mkdocs serve`", edit, rebuild, 2)


def copy(folder, config):
    shutil.copytree(ROOT / "docs", folder / "docs")
    (folder / "mkdocs.yml").write_text(config, "utf-8")
    return folder


def without_us(config):
    """Arithmatex then keeps the formulas from Markdown, as on any site with mathematics."""
    ours = (
        r"^  - (derivations|mkdocs-jupyter)\b.*\n(    .*\n)*|^hooks:.*\n( .*\n)*|^  custom_dir.*\n"
    )
    config = re.sub(ours, "", config, flags=re.MULTILINE)
    return config.replace(
        "markdown_extensions:\n", "markdown_extensions:\n  - pymdownx.arithmatex\n"
    )


def edit_seconds(folder, server, has_verdict):
    page = folder / "docs" / f"{PAGE}.md"
    original, times = page.read_text("utf-8"), []
    for count, number in enumerate(map(str, range(987650, 987650 + EDITS)), 1):
        time.sleep(1)
        start = time.perf_counter()
        page.write_text(original.replace("&= ", f"&= {number} + ", 1), "utf-8")
        server.page_when(f"{PAGE}/", lambda html, n=number: n in html and has_verdict(html))
        times.append(time.perf_counter() - start)
        server.log_when(lambda log, n=count: log.count("Reloading browsers") >= n)
    return statistics.median(times)
