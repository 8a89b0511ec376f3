"""`mkdocs build`, on small projects of someone else's."""

import re
import subprocess
import sys

import pytest

from derivations.site.typeset.packages import node_modules
from tests.browser.hosting import CACHE
from tests.gate.conftest import FILES, Project

PLAIN = "site_name: Notes\nmarkdown_extensions: [admonition]\nplugins: [search, derivations]\n"
BILINGUAL = """
site_name: Book
theme: {name: material, font: false}
markdown_extensions: [admonition]
nav: [index.md, bowl.md, formula-sheet.md, status.md]
plugins:
  - derivations: {chapters: book}
  - i18n:
      languages: [{locale: en, name: English, default: true}, {locale: zh, name: 中文}]
"""
NOTES = r"""# Notes

!!! given
    Take a number $z \in \mathbb{R}$. It costs $5 or \$6, and `$x$` is code.

Expand:
$$
\begin{align}
(z+1)^2 &= (z+1)(z+1) && \text{since $z < z + 1$, <b>surely</b>} \tag{3.27} \label{square} \\
&= z^2 + 2z \\
&\quad + 1 && \text{expand} \tag{3.28}
\end{align}
$$
So $\eqref{square}$ holds, and $2z = z + z = z \cdot 2$ too.
"""
MKDOCS = [sys.executable, "-m", "mkdocs"]


def make(root, files):
    project = Project(root)
    for name, text in files.items():
        project.write(name, text)
    installed = node_modules(CACHE).parent
    (root / ".cache/site").mkdir(parents=True)
    (root / ".cache/site" / installed.name).symlink_to(installed)
    return project


def build(project, *options, **settings):
    command = [*MKDOCS, "build", *options]
    return subprocess.run(
        command, cwd=project.root, capture_output=True, encoding="utf-8", **settings
    )


def built(project):
    files = sorted((project.root / "site").rglob("*"))
    return {
        file.relative_to(project.root).as_posix(): file.is_file() and file.read_bytes()
        for file in files
    }


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    project = make(tmp_path_factory.mktemp("notes"), {"mkdocs.yml": PLAIN, "docs/index.md": NOTES})
    assert (run := build(project)).returncode == 0, run.stderr
    return project


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    homes = dict.fromkeys(["docs/index.md", "docs/index.zh.md"], "# Home")
    files = {**FILES, **homes, "mkdocs.yml": BILINGUAL}
    project = make(tmp_path_factory.mktemp("book"), files)
    assert (run := build(project, "--strict")).returncode == 0, run.stderr
    assert f"directory: {project.root / 'site' / 'zh'}" in run.stderr
    return project


def test_notes_need_no_chapters_and_no_translations(notes):
    html = built(notes)["site/index.html"].decode()
    assert html.count('data-role="step" data-verdict="proved"') == 4
    assert '<a class="dv-ref" href="#square">(3.27)</a>' in html
    assert "It costs $5 or $6, and <code>$x$</code> is code." in html
    assert "&lt;b&gt;surely&lt;/b&gt;" in html
    second = html[html.index('id="square-2"') :].partition("dv-details")[0]
    assert second.count('class="dv-row"') == 2
    assert second.index("(3.28)") < second.rindex('class="dv-row"')  # not within the broken line
    assert not re.search(r"<p>(?:(?!</p>).)*<div", html, re.DOTALL)


def test_both_languages_have_the_same_steps_and_their_evidence(book):
    site = built(book)
    for folder, title in (("site", "Given"), ("site/zh", "已知")):
        html = site[f"{folder}/bowl/index.html"].decode()
        assert f'<span class="dv-kind">{title}</span>' in html
        assert re.findall(r'id="([\w-]+)" data-role="(\w+)" data-verdict="(\w+)"', html) == [
            ("cost-gradient-1", "step", "proved"),
            ("cost-gradient-2", "step", "proved"),
            ("square-slip-1", "pitfall", "proved"),
            ("square-slip-2", "pitfall", "refuted"),
        ]
        assert html.count('<a data-check="symbolic"') == html.count('<a data-check="numeric"') == 4
        assert b'id="cost-gradient-2"' in site[f"{folder}/code/bowl/numeric/index.html"]
        assert b"bowl/#cost-gradient" in site[f"{folder}/formula-sheet/index.html"]


@pytest.mark.parametrize(
    ("pattern", "old", "new", "named"),
    [
        ("docs/bowl*.md", "- y^{(i)}) x_j", "+ y^{(i)}) x_j", "bowl.md:"),
        ("docs/bowl.zh.md", "(z + 1)(z + 1)", "(1 + z)(z + 1)", "bowl.zh.md:"),
        ("book/bowl/numeric.py", "return xs.T", "return 2 * xs.T", "numeric"),
        ("book/bowl/symbolic.py", "m)) / 2", "m))", "symbolic"),
        ("book/bowl/numeric.py", "def square_slip", "def _square_slip", "square_slip"),
        ("docs/index*.md", "Home", "Home\n\n$\\frac12 \\oops$", "index.md:3: TeX error"),
        (
            "docs/index*.md",
            "Home",
            "Home\n\n`$` and $x$\n\nthen $y more",
            "index.md:5: a stray `$`",
        ),
        ("docs/index*.md", "Home", "Home\n\n$\\eqref{gone}$", "index.md:3: `\\eqref{gone}`"),
        ("docs/index.md", "Home", "Home\n\n[a link](gone.md)", "gone.md"),
    ],
    ids=[
        "sign",
        "translation",
        "numeric",
        "symbolic",
        "function",
        "tex",
        "dollar",
        "eqref",
        "link",
    ],
)
def test_a_fault_stops_the_build_and_leaves_the_last_site(book, spoil, pattern, old, new, named):
    before = built(book)
    spoil(book, pattern, old, new)
    run = build(book)
    assert run.returncode == 1
    assert named in run.stderr and "Traceback" not in run.stderr
    assert built(book) == before


def test_a_second_build_needs_no_node_and_replaces_the_first(notes, spoil):
    before = built(notes)["site/index.html"].partition(b"Build Date")[0]
    notes.write("site/stale.html", "")
    notes.write("site/.git", "kept")
    assert build(notes, env={"PATH": ""}).returncode == 0
    after = built(notes)
    assert "site/stale.html" not in after and after["site/.git"] == b"kept"
    assert after["site/index.html"].startswith(before)
    spoil(notes, "docs/index.md", "Expand:", "With $q$:")
    assert "needs Node.js" in build(notes, env={"PATH": ""}).stderr


def test_only_the_plugin_imports_mkdocs():
    modules = "derivations.site.building.build, derivations.site.book"
    script = f"import sys, {modules}; print('mkdocs' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
