"""What must hold on every page. `visit` itself fails on console errors and on other hosts."""

import re
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from derivations.site.typeset.packages import node_modules
from tests.browser.hosting import CACHE, file_at

SHARES = 12  # of each language's pages, so that all processes finish together
# Hidden text counts too, but for code, and for the LaTeX of a checker's message.
RAW_TEX = r"""() => {
  const body = document.body.cloneNode(true);
  body.querySelectorAll("code, pre, script, style").forEach((node) => node.remove());
  return body.textContent.match(/.{0,30}(\\[A-Za-z(\[]|\$|[\ue000\ue001]).{0,30}/g) ?? [];
}"""
# The typeset glyphs are hidden from readers of the screen, and are most of each page's nodes.
# A class keeps their size, since axe studies each element that has a style of its own.
AXE = """async () => {
  const all = [...document.querySelectorAll("mjx-math, math")];
  const names = new Map();
  const sizes = all.map((math) => {
    const { width, height } = math.getBoundingClientRect();
    return `width:${width}px!important;height:${height}px!important`;
  });
  all.forEach((math, at) => {
    if (!names.has(sizes[at])) names.set(sizes[at], `size-${names.size}`);
    math.removeAttribute("style");
    math.classList.add(names.get(sizes[at]));
    math.replaceChildren(math.matches("math") ? math.textContent : "");
  });
  const sheet = document.head.appendChild(document.createElement("style"));
  sheet.textContent = [...names].map(([size, name]) => `.${name}{${size}}`).join("");
  const isMild = ({ impact }) => impact === "minor" || impact === "moderate";
  const mild = axe._audit.rules.filter(isMild).map(({ id }) => [id, { enabled: false }]);
  const rules = Object.fromEntries(mild);
  const { violations } = await axe.run({ resultTypes: ["violations"], rules });
  return violations
    .filter((violation) => !isMild(violation))
    .map(({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html.slice(0, 200)}`);
}"""
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
SQUEEZED = """[...document.querySelectorAll(".dv-right")]
  .filter((line) => line.scrollWidth > line.clientWidth + 2 && line.clientWidth < 120)
  .map((line) => line.textContent)"""
UNFOLD = """async () => {
  const until = async (holds) => {
    while (!holds()) await new Promise((done) => setTimeout(done, 20));
  };
  document.querySelectorAll("details").forEach((fold) => (fold.open = true));
  document.querySelectorAll("button.dv-mark[aria-expanded=false]").forEach((mark) => mark.click());
  await until(() => !document.querySelector('.dv-more[aria-busy="true"]'));
  await until(() => !document.querySelector(".dv-opening ~ :not([data-laid-out])"));
  return new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
}"""


def pages(site):
    files = sorted(site.rglob("index.html"))
    return [file.relative_to(site).as_posix().removesuffix("index.html") for file in files]


@pytest.fixture(scope="module")
def axe():
    return (node_modules(CACHE, Path(__file__).parent / "node") / "axe-core/axe.min.js").read_text(
        "utf-8"
    )


@pytest.mark.ungrouped
@pytest.mark.parametrize("share", range(SHARES))
@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_page_is_sound_on_a_phone(site, address, visit, axe, language, share):
    """English is read in the light theme and Chinese in the dark one."""
    paths = [path for path in pages(site) if path.startswith("zh/") == (language == "zh")]
    assert len(paths) > 23
    page, faults = visit("", width=375, dark=language == "zh"), []
    for path in paths[share::SHARES]:
        page.goto(address + path)
        page.evaluate(UNFOLD)
        found = [f"raw TeX: {text}" for text in page.evaluate(RAW_TEX)]
        found += [f"no room for the line of {step}" for step in page.evaluate(SQUEEZED)]
        if excess := page.evaluate(OVERFLOW):
            found.append(f"scrolls sideways by {excess} px")
        page.evaluate(axe)
        faults += [f"{path}: {fault}" for fault in [*found, *page.evaluate(AXE)]]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(("path", "dark"), [("", True), ("sigmoid/", True), ("zh/sigmoid/", False)])
def test_wide_pages_are_accessible_in_the_other_theme(visit, axe, path, dark):
    page = visit(path, dark=dark)
    page.evaluate(UNFOLD)
    page.evaluate(axe)
    assert not page.evaluate(AXE)


def test_the_checks_can_fail(visit, axe):
    page = visit("", width=375)
    spoiled = r'<p style="width:600px;color:#ddd">\frac12</p>'
    page.evaluate("html => document.querySelector('h1').outerHTML += html", spoiled)
    page.evaluate(axe)
    assert page.evaluate(RAW_TEX) and page.evaluate(OVERFLOW) and page.evaluate(AXE)


def test_every_link_and_anchor_leads_somewhere(site):
    evidence = [file.relative_to(site).as_posix() for file in site.rglob("*.evidence.html")]
    html = {path: file_at(site, path).read_text("utf-8") for path in [*pages(site), *evidence]}
    ids = {path: re.findall(r'<[^<>]* id="([^"]*)"', text) for path, text in html.items()}
    broken = []
    for path, text in html.items():
        for link in set(re.findall(r'<[^<>]* (?:href|src)="([^"]*)"', text)):
            if urlsplit(link).scheme:
                continue
            target, _, anchor = unquote(urljoin(f"/root/{path}", unescape(link))).partition("#")
            inside = target.removeprefix("/root/")
            if inside == target or not file_at(site, inside).is_file():
                broken.append(f"{path}: {link}")
            elif anchor.startswith("notes=") and inside.endswith("playground/"):
                continue
            elif anchor and inside in ids and anchor not in ids[inside]:
                broken.append(f"{path}: no anchor {link}")
    assert not broken


def test_no_heading_takes_the_anchor_of_a_derivation(site):
    for path in pages(site):
        html = file_at(site, path).read_text("utf-8")
        ids = re.findall(r'<(?:h\d|div|section)\b[^<>]* id="([^"]*)"', html)
        assert [name for name in set(ids) if ids.count(name) > 1] == [], path


def test_the_addresses_of_the_pages_are_pinned(site):
    chapters = """notation matrix-calculus gradient-descent convergence least-squares
        normal-equations gaussian-likelihood sigmoid logistic-regression newton
        exponential-family ridge softmax random-variables bias-variance generative pca fisher
        perceptron svm backpropagation mixtures boosting""".split()  # noqa: SIM905
    manual = "getting-started writing notation verdicts command site architecture trust speed"
    manual += " practice browser guessing"
    notebooks = "diabetes longley breast-cancer wine iris digits"
    names = [
        *chapters,
        *(
            f"code/{c.replace('-', '_')}/{kind}"
            for c in chapters
            for kind in ("symbolic", "numeric")
        ),
        *(f"notebooks/{name}" for name in notebooks.split()),
        *(f"manual/{name}" for name in manual.split()),
        *("formula-sheet", "map", "glossary", "status", "book-equations", "playground"),
    ]
    english = {"", *(f"{name}/" for name in names)}
    assert set(pages(site)) == english | {f"zh/{path}" for path in english}
