"""A site shows the very formulas that were checked, or is not built."""

import json
import re
from html import unescape

import pytest
from markdown import Markdown

from derivations.site.typeset.macros import definitions
from tests.site.test_plugin import build, make

CONFIG = """
site_name: Notes
theme: {name: material, font: false}
markdown_extensions:
  - admonition
  - def_list
  - footnotes
  - derivations.site.guard
  - pymdownx.superfences
  - pymdownx.snippets: {base_path: [parts], auto_append: [last.md]}
exclude_docs: old.md
draft_docs: draft.md
plugins:
  - derivations: {notation: [notation.md]}
  - blog
  - mkdocs-jupyter: {include: ["*.ipynb"]}
hooks: [hook.py]
"""
HOOK = r"""
def on_page_markdown(markdown, **_):
    return markdown.replace("INSERTED", r"\[ 1 = 2 \]").replace("HIDDEN ", "    ")
"""
PLACES = r"""# Places

--8<-- "part.md"

Text.[^1] It costs $5/month, or 50$ a year.

[^1]: First.

    \[ 2x + x = 3x \]

Term
:   First.

    \begin{align} 3x + x &= 4x \end{align}

1. First.

       $$4x + x = 5x$$

```text
;--8<-- "part.md"
\[ 1 = 2 \] and \(x\)
```
"""
MACROS = r"""# Macros

## On $\R$

No claim: $\ce{A + B <=> C}$.

$\newcommand{\c}{2}$ $$x + x = \c x$$ $\renewcommand{\c}{3}$

$$\def\d{4} \c x + x = \d x$$
"""
CELL = {"cell_type": "markdown", "id": "a", "metadata": {}, "source": ["$$x + x = 2x$$"]}
FILES = {
    "mkdocs.yml": CONFIG,
    "hook.py": HOOK,
    "notation.md": r"$\newcommand{\R}{\mathbb{R}}$ <!-- given: $x \in \R$ -->",
    "parts/part.md": "From a snippet:\n\n\\[ x + x = 2x \\]\n",
    "parts/last.md": "\nThe end, $x$.\n",
    "docs/index.md": PLACES,
    "docs/macros.mkd": MACROS,
    "docs/old.md": "$$1 = 2$$",
    "docs/draft.md": "$$1 = 2$$",
    "docs/blog/index.md": "# Blog",
    "docs/blog/posts/a.md": "---\ndate: 2020-01-02\n---\n# A\n\nIn $\\R$:\n\n$$5x + x = 6x$$\n",
    "docs/book.ipynb": json.dumps(
        {"cells": [CELL], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    ),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = make(tmp_path_factory.mktemp("own"), FILES)
    assert (run := build(project, "--strict")).returncode == 0, run.stderr
    return lambda path, name="index.html": (project.root / "site" / path / name).read_text("utf-8")


def formulas(html):
    found = re.findall(r"<math\b.*?</math>", html, re.DOTALL)
    return "".join(unescape(re.sub("<[^>]*>", "", each)) for each in found)


def test_snippets_footnotes_definitions_and_deep_lists_are_checked_and_typeset(site):
    html = site(".")
    assert html.count('data-role="step" data-verdict="proved"') == 4
    assert all(each in formulas(html) for each in ("x+x=2x", "2x+x=3x", "3x+x=4x", "4x+x=5x"))
    assert (html.count("From a snippet"), html.count("The end")) == (1, 1)
    assert "$5/month, or 50$ a year" in html


def test_a_macro_shows_as_it_is_defined_where_it_stands(site):
    assert re.search(r"x\+x=2x.*3x\+x=4x", formulas(site("macros")))


def test_the_table_of_contents_is_typeset(site):
    assert "\\R" not in site("macros")


def test_chemistry_is_typeset_with_its_own_font(site):
    assert "MHC-M" in site("macros")
    assert 'MJX-MHC-M; src: url("data:' in site("assets/derivations", "math.css")


def test_a_blog_is_typeset_in_its_posts_and_its_index(site):
    assert 'data-verdict="proved"' in site("blog/2020/01/02/a")
    assert "5x+x=6x" in formulas(site("blog"))


def failures(tmp_path, files):
    run = build(make(tmp_path, {k: v for k, v in FILES.items() if "docs/" not in k} | files))
    assert run.returncode == 1 and "Traceback" not in run.stderr
    return run.stderr


def test_what_is_false_stops_an_own_site(tmp_path):
    files = {
        "docs/snippet.md": '# A\n\n--8<-- "part.md"\n\n$$1 = 3$$',
        "parts/part.md": "So\n\n\\[ x + x = 3x \\]\n",
        "docs/suffix.mdown": "$$1 = 2$$",
        "docs/summary.md": "$$x + x = 2x$$\n\n!!! summary\n    $x + x = 3x$",
        "docs/label.md": "$$x + x = 2x \\label{a}$$\n\n$$x - x = 0 \\label{a}$$",
    }
    said = failures(tmp_path, files)
    assert "snippet.md:3: in a snippet, at `\\[ x + x = 3x \\]`: refuted" in said
    for line in ("snippet.md:5: refuted", "suffix.mdown:1: refuted", "summary.md:4:"):
        assert line in said
    assert "label.md:3: the label `a` is already used on line 1" in said


def test_what_would_show_otherwise_than_it_was_checked_stops_the_build(tmp_path):
    files = {
        "docs/indent.md": "!!! pitfall\n\n  $$x + x = 3x$$",
        "docs/code.md": "Text.\n\nHIDDEN $$x + x = 2x$$",
        "docs/raw.md": "INSERTED",
        "docs/dollar.md": "A.[^1]\n\n[^1]: It costs $5.\n\nThen $y more.\n\nAnd `$` too.",
        "docs/heading.md": "Text.\n\n## On $\\oops$",
    }
    said = failures(tmp_path, files)
    assert "indent.md:3: this formula is checked in `pitfall`, but would show outside" in said
    assert "code.md:3: this formula is checked, but would show as code" in said
    assert "`\\[ 1 = 2 \\]`: this formula would go out as plain text" in said
    assert "dollar.md:5: a stray `$`" in said
    assert "heading.md:3: TeX error" in said


def test_a_site_with_no_step_yet_is_built(tmp_path):
    config = "site_name: A\nplugins: [derivations]\nnav: [index.md, map.md, formula-sheet.md]"
    files = {"mkdocs.yml": config, "docs/index.md": "# Soon"}
    assert (run := build(make(tmp_path, files))).returncode == 0, run.stderr
    for page in ("map", "formula-sheet"):
        assert "Nothing yet" in (tmp_path / "site" / page / "index.html").read_text("utf-8")


def test_a_builder_without_the_plugin_is_stopped():
    with pytest.raises(RuntimeError, match="does not run the `derivations` plugin"):
        Markdown(extensions=["derivations.site.guard"]).convert("$$1 = 2$$")


def test_definitions_are_cut_out_whole():
    latex = (
        r"a \newcommand\f[1]{{#1}^2} = \\def % \def\h{1}" + "\n" + r"\def\g#1{\{#1\}} b \let\k=\f c"
    )
    found = [text.strip() for _, text in definitions(latex)]
    assert found == [r"\newcommand\f[1]{{#1}^2}", r"\def\g#1{\{#1\}}", r"\let\k=\f"]
