"""A site of one chapter in two languages that offers the checker, and pages that tests share.

Starting Python takes seconds, so a module opens each kind of screen once.
"""

import os
from contextlib import contextmanager
from pathlib import Path

from derivations.site.browser.bundling import bundle
from derivations.site.typeset.packages import node_modules
from tests.browser.hosting import CACHE, ROOT, build_site
from tests.gate.conftest import FILES, Project

SCREENS = [("zh/", 375), ("", 1280)]
OTHER_SCREENS = [("", 375), ("zh/", 1280)]
CONFIGURATION = f"""
site_name: Bowls
site_url: !ENV [SITE_URL, ""]
theme: {{name: material, font: false, custom_dir: {ROOT / "derivations/site/theme"}}}
markdown_extensions: [admonition, pymdownx.details]
plugins:
  - derivations: {{chapters: book, search: true, browser: true}}
  - i18n:
      languages: [{{locale: en, name: English, default: true}}, {{locale: zh, name: 中文}}]
"""
HOME = {"docs/index.md": "# Bowls\n", "docs/index.zh.md": "# 碗\n"}


def small_project(root, files=()):
    """It shares this checkout's downloads. `files` are added to its own, or take their place."""
    project = Project(root)
    for name, text in {"mkdocs.yml": CONFIGURATION, **HOME, **FILES, **dict(files)}.items():
        project.write(name, text)
    node_modules(CACHE), bundle(CACHE)
    (root / ".cache/site").mkdir(parents=True)
    for kept in [*CACHE.glob("npm-*"), *CACHE.glob("browser-*")]:
        (root / ".cache/site" / kept.name).symlink_to(kept)
    return project


def build_small_site(root):
    """Set DERIVATIONS_TEST_SMALL_SITE to a built one to skip the build."""
    built = os.environ.get("DERIVATIONS_TEST_SMALL_SITE")
    return Path(built) if built else build_site(root / "site", project=small_project(root).root)


@contextmanager
def reading(browser, address, width):
    """A page with storage of its own. `page.asked` has each address that it or a worker asked for.

    It fails at the end if a script threw, or another host was asked.
    """
    context = browser.new_context(
        viewport={"width": width, "height": 800},
        has_touch=width < 600,
        permissions=["clipboard-read", "clipboard-write"],
    )
    context.set_default_timeout(240_000)  # a busy machine is slow, not wrong
    page, errors = context.new_page(), []
    page.asked = []
    context.route(lambda url: not url.startswith((address, "blob:")), lambda route: route.abort())
    context.on("request", lambda request: page.asked.append(request.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    try:
        yield page
    finally:
        context.close()
    assert not errors
    assert [url for url in page.asked if not url.startswith((address, "blob:", "data:"))] == []


def downloads(page):
    """The packs that were asked for, in order."""
    return [url for url in page.asked if url.endswith(".data")]


def checked(page, text=None, button="check"):
    """The verdicts that the playground shows once it has finished."""
    if text is not None:
        page.locator("textarea[data-notes]").fill(text)
    if button:
        page.locator(f"[data-action={button}]").click()
    results = page.locator("[data-results][aria-busy=false]")
    results.wait_for(state="attached")
    return results.locator("[data-verdict]").evaluate_all(
        "all => all.map((s) => s.dataset.verdict)"
    )


def run_out_of_time(page):
    """Needs `page.clock.install()`."""
    page.clock.run_for(32_000)
