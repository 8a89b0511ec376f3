"""The longest chapter on a slow phone, against the same page with MathJax in the browser.

`python -m tests.benchmarks.page_speed [BUILT_SITE]`. The math counts as shown at the first frame
in which the whole page is typeset and its fonts have arrived. What is out of sight is laid out
after that, which has a row of its own. The page it is measured against has nothing hidden to
typeset, gets MathJax from the same host, and is tried both with and without putting off its
layout: the quicker counts.
"""

import json
import re
import shutil
import statistics
import sys
import tempfile
from html import escape
from pathlib import Path

from playwright.sync_api import sync_playwright

from derivations.site.book import find_browser
from derivations.site.pages.assets import ASSETS
from derivations.site.typeset.packages import node_modules
from tests.benchmarks.measure import Row
from tests.browser.hosting import CACHE, QUIET, build_site, file_at, hosted

# Lighthouse's phone: slow 4G, and a processor four times slower than this one.
NETWORK = {"latency": 150, "downloadThroughput": 1.6e6 / 8, "uploadThroughput": 750e3 / 8}
SLOWDOWN = 4
ROUNDS = 3
WATCH = """
window.shift = 0;
new PerformanceObserver((list) => list.getEntries().forEach((entry) => (shift += entry.value)))
  .observe({ type: "layout-shift", buffered: true });
const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
window.shown = new Promise((done) => addEventListener("DOMContentLoaded", done)).then(async () => {
  await window.MathJax?.startup.promise;
  await frame();
  await document.fonts.ready;
  await frame();
  return performance.now() / 1000;
});
window.whole = shown.then(async () => {
  while (document.querySelector(".dv-opening ~ :not([data-laid-out])")) await frame();
  await frame();
  return performance.now() / 1000;
});
"""
AT_ONCE = "<style>* { content-visibility: visible !important }</style></head>"
CLIENT_SIDE = """<script>MathJax = {
  loader: {
    load: ["[tex]/boldsymbol", "[tex]/mathtools"],
    paths: { fonts: "%(root)snpm/@mathjax" },
  },
  tex: { packages: { "[+]": ["boldsymbol", "mathtools"] } },
};</script><script defer src="%(root)snpm/mathjax/tex-chtml.js"></script></head>"""


def with_client_side_math(html, root):
    """Puts each formula's LaTeX back, as the build's cache knows it."""
    sources = {}
    for file in CACHE.glob("typeset-*.json"):
        formulas = json.loads(file.read_bytes())["formulas"]
        sources |= {typeset.get("html"): key for key, typeset in formulas.items()}

    def latex(found):
        display, text = sources[found[0]][0], escape(sources[found[0]][1:])
        return rf"\[{text}\]" if display == "1" else rf"\({text}\)"

    html = re.sub(
        r'<div class="dv-details".*?</div>|<template id="dv-meanings".*?</template>',
        "",
        html,
        flags=re.S,
    )
    html = re.sub(r'<link [^>]*math\.css[^>]*>| data-symbol="\d+"', "", html)
    html = re.sub(r"<mjx-container.*?</mjx-container>", latex, html, flags=re.S)
    return html.replace("</head>", CLIENT_SIDE % {"root": root})


def first_visit(browser, url):
    """Seconds until the math shows and until all is laid out, layout shift, and kilobytes."""
    phone = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}
    with browser.new_context(**phone) as context:
        page, sizes = context.new_page(), []
        page.set_default_timeout(180_000)
        session = context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", {"offline": False, **NETWORK})
        session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
        session.on("Network.loadingFinished", lambda done: sizes.append(done["encodedDataLength"]))
        page.add_init_script(WATCH)
        page.goto(url, wait_until="networkidle")
        seconds = page.evaluate("shown")
        assert page.locator("mjx-container").count() > 100
        return seconds, page.evaluate("whole"), page.evaluate("shift"), sum(sizes) / 1000


def longest_chapter(folder, built=None):
    site = shutil.copytree(built, folder / "site") if built else build_site(folder / "site")
    editions = json.loads((site / ASSETS / "contents.json").read_bytes()).values()
    paths = [url for edition in editions for url, _ in edition["chapters"]]
    path = max(paths, key=lambda url: file_at(site, url).stat().st_size)
    (site / "npm").symlink_to(node_modules(CACHE))
    with hosted(site) as root, sync_playwright() as playwright:
        html = with_client_side_math(file_at(site, path).read_text("utf-8"), root)
        (site / path / "client.html").write_text(html, "utf-8")
        (site / path / "at-once.html").write_text(html.replace("</head>", AT_ONCE), "utf-8")
        browser = playwright.chromium.launch(executable_path=find_browser(), args=QUIET)
        urls = [root + path + name for name in ("", "client.html", "at-once.html")]
        turns = [[first_visit(browser, url) for url in urls] for _ in range(ROUNDS)]
    ours, *theirs = (
        [statistics.median(values) for values in zip(*visits, strict=True)]
        for visits in zip(*turns, strict=True)
    )
    quickest = min(shown for shown, *_ in theirs)
    yield Row(f"`{path}` on a slow phone: math shown", ours[0], quickest, 1 / 8)
    yield Row("and laid out to its end", ours[1], quickest, 1 / 3)
    yield Row("its layout shift, against the limit", ours[2], 0.02, 1, unit="")
    yield Row("its first visit, against the budget", ours[3], 350, 1, unit="KB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rows = list(longest_chapter(Path(scratch), *sys.argv[1:2]))
    print(*rows, sep="\n")
    sys.exit(not all(row.met for row in rows))
