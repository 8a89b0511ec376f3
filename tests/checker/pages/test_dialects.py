"""Quarto, R Markdown, MyST, Kramdown, Python-Markdown and Zhihu, as their authors write them."""

import json
from textwrap import indent

import pytest

from derivations.checker.pages.read import read_markdown, read_notebook
from tests.checker.pages.test_markdown import assert_placed

PLACES = {
    "a footnote": lambda body: "Text.[^1]\n\n[^1]: First.\n\n" + indent(body, "    "),
    "a footnote, by a tab": lambda body: "[^1]: First.\n\n" + indent(body, "\t"),
    "a definition": lambda body: "Term\n:   First.\n\n" + indent(body, "    "),
    "seven spaces": lambda body: "1. First.\n\n" + indent(body, " " * 7),
    "a deep list": lambda body: "- a\n\n    - b\n\n" + indent(body, " " * 11),
    "HTML": lambda body: f"<div>\n\n{indent(body, ' ' * 8)}\n\n</div>",
    "a list by letters": lambda body: "(a) First.\n\n" + indent(body, "    "),
    "a component": lambda body: f"<Note>\n\n{indent(body, '    ')}\n\n</Note>",
    "a tag that is only mentioned": lambda body: f"Use <code>.\n\n{body}\n\n<code>$e$</code>",
    "Obsidian": lambda body: f"`````ad-note\n{body}\n`````",
    "a directive": lambda body: f"`````{{prf:theorem}} Title\n:label: t\n\n{body}\n`````",
    "options in YAML": lambda body: f"`````{{note}}\n---\nname: $n$\n---\n{body}\n`````",
    "a colon fence": lambda body: f"::::{{note}}\n{body}\n::::",
    "divisions": lambda body: f"::: {{#thm-a}}\n::: {{.callout-note}}\n{body}\n:::\n:::",
    "bookdown": lambda body: f'`````{{theorem, name="T"}}\n{body}\n`````',
    "PyMdown's blocks": lambda body: f"/// note | Title\n{body}\n///",
    "after mkdocstrings": lambda body: f"::: some.module\n\n{body}",
    "a quote": lambda body: indent(f":::{{tip}}\n{body}\n:::", "> ", bool),
}
DISPLAYS = [
    "$$a=b$$",
    "$$\na=b\n$$ {#eq-one}",
    "\\[\na=b\n\\]",
    "\\begin{displaymath}\na=b\n\\end{displaymath}",
    "```{math}\n:label: one\n:nowrap:\n\na=b\n```",
    "```{math} a=b\n```",
    "$\na=b\n$",
    ":::{math}\na=b\n:::",
    '<script type="math/tex; mode=display">a=b</script>',
    "{% math %}\na=b\n{% endmath %}",
    "{%math%}a=b{% endmath%}",
]


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
@pytest.mark.parametrize("display", DISPLAYS)
def test_every_form_is_found_in_every_place(place, display):
    text = place(f"{display}\n\nSo $c$ and {{math}}`d`.") + "\n\nEnd.\n\n    $code$\n"
    page = read_markdown(text)
    found = [(formula.latex, formula.display, formula.blocks) for formula in page.formulas]
    assert found == [("a=b", True, ()), ("c", False, ()), ("d", False, ())]
    assert not page.flaws
    assert_placed(text)


@pytest.mark.parametrize(
    "text",
    [
        "```{r setup, echo=FALSE}\ndf$a = df$b\n```",
        "```{python}\n'$$a=b$$'\n```",
        "```{.python}\n'$$a=b$$'\n```",
        ":::{code-cell} ipython3\n'$$a=b$$'\n:::",
        "```latex\n\\begin{align} a &= b \\end{align}\n```",
        "- a\n\n        x=$a; y=$b",
        "Write `a = \\frac{1}{2}`. <!-- $$a = \\frac{1}{2}$$ -->",
        "| $5/month | $50/year |\n\n$5 < $10, and $5+$3=$8",
        "$5 + tax + US$7, and $A - or B$",
    ],
)
def test_code_and_prices_are_left_alone(text):
    page = read_markdown(text)
    assert (page.formulas, page.flaws) == ((), ())


@pytest.mark.parametrize("latex", ["a + bx + c", "aY - bZ - c", "1 + xy / 2"])
def test_a_product_between_operators_is_no_word(latex):
    assert [formula.latex for formula in read_markdown(f"So ${latex}$ grows.").formulas] == [latex]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("Text\n\n    $$a=b$$", 3, "indent"),
        ("```python\nx\n\n\\[a=b\\]", 4, "left open"),
        ("---\nabstract: |\n  $$a=b$$\n---\n", 3, "front matter"),
        ("So\n\n[\na^2=b\n]", 3, "lost its delimiters"),
        ("$x$ and\ny = \\frac{1}{2}", 2, "lost its delimiters"),
        ("![](https://www.zhihu.com/equation?tex=a%3Db)", 1, "picture"),
        ("```{eval-rst}\n.. math::\n\n   a=b\n```", 2, "markup"),
        ("So\n\n`$$a=b$$`", 3, "markup"),
        ("So\n\n{% math %}\na=b", 3, "never closed"),
        ("{% katex %}a=b{% endkatex %}", 1, "markup"),
        ("＄＄a=b＄＄", 1, "markup"),
        ('<div class="math">a=b</div>', 1, "markup"),
        ("::: given\n$a$\n\n$$a=b$$", 1, "close its fence"),
        (":::{note}\n" * 70 + "$a$\n" + ":::\n" * 70, 61, "nested"),
    ],
)
def test_mathematics_that_is_not_read_is_reported(text, line, cause):
    (flaw,) = read_markdown(text).flaws
    assert flaw.position.line == line
    assert cause in flaw.message


@pytest.mark.parametrize(
    "text",
    [
        "::: given\n$a$\n:::\n$b$",
        "::: {.given}\n$a$\n:::\n$b$",
        "```{admonition} Let\n:class: given\n$a$\n```\n$b$",
        "/// given\n$a$\n///\n$b$",
        "!!! given\n  $a$\n\n$b$",
        "!!! given\n    $a$\n\n  $b$",
    ],
)
def test_a_given_holds_its_own_formulas_and_no_more(text):
    assert [len(formula.blocks) for formula in read_markdown(text).formulas] == [1, 0]


def test_bookdowns_label_is_no_mathematics():
    (formula,) = read_markdown("$$a (\\#eq:one) = b$$").formulas
    assert (formula.latex.split(), formula.label) == (["a", "=", "b"], "eq:one")


def test_a_label_outside_the_formula_is_no_prose():
    page = read_markdown("$$a$$ {#eq-a}\n\n$$=b$$ (my-b)\n\n```{math}\n:label: c\nc\n\nd\n```")
    assert [formula.label for formula in page.formulas] == ["eq-a", "my-b", "c", ""]
    assert all(formula.follows_formula for formula in page.formulas[1:])


@pytest.mark.parametrize(
    ("text", "displays"),
    [
        ("It vanishes when $$x = 0$$ only.", [False]),
        ("The root $$x$$ has $$x^2 = 2$$.\n\n$$x^4 = 4$$", [False, False, True]),
        ("For $$x$$ real, $$x + x = 3x$$ holds.", [False, True]),
        ("We get $$(a+b)^2 = a^2$$ at once.", [True]),
        ("For $a$ we get $$b$$ and $$a = b$$.", [False, True, True]),
        ("$a = b\\\\$", [True]),
        ("For {%m%}a{%em%},\n{% math %}\na\n- b = c\n{% endmath %}", [False, True]),
        ("\\newcommand{\\R}{\\mathbb{R}}\n\nIt is $a = `r a`$.", [False, False]),
    ],
)
def test_the_dialect_tells_what_is_displayed(text, displays):
    assert [formula.display for formula in read_markdown(text).formulas] == displays


def test_a_formula_knows_the_prose_around_it():
    text = "<!-- given: $a$ or $b$, say -->\n\nFirst. Set $c$ to zero:\n\n$$d$$ for all.\n\nEnd."
    a, b, c, d = read_markdown(text).formulas
    assert (a.lead_out, b.lead_in, b.after) == ("or", "or", ", say")
    assert (d.before, d.lead_in, d.after) == ("to zero:\n", "", " for all.\nEnd.")
    assert (c.introduction, d.introduction) == ("", "Set $c$ to zero:")
    assert a.paragraph == b.paragraph != c.paragraph != d.paragraph


def test_headings_are_plain_and_never_come_from_code():
    page = read_markdown("```\n# comment\n```\n# The *norm* `n` of \\(x_1\\) { #a }\n## B &amp; C")
    found = [(heading.level, heading.line, heading.text) for heading in page.headings]
    assert found == [(1, 4, "The norm n of $x_1$"), (2, 5, "B & C")]


def test_front_matter_may_hold_a_list():
    page = read_markdown("---\nbuilds_on:\n  - ridge\n- newton\ntitle: A\n---\n")
    assert page.front_matter["builds_on"].split() == ["-", "ridge", "-", "newton"]


def test_a_notebooks_latex_cell_is_read_and_its_outputs_are_not():
    cell = {"cell_type": "code", "outputs": [{"text": ["$$c$$"]}], "source": ["%%latex\n", "$$a$$"]}
    page = read_notebook(json.dumps({"cells": [cell]}), "a.ipynb")
    assert [formula.latex for formula in page.formulas] == ["a"]
