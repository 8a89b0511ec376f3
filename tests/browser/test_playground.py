"""The playground, on a phone and on a wide screen, in both languages."""

import json
import re
from urllib.parse import quote, unquote_plus

import pytest
from playwright.sync_api import expect

from derivations import check_text
from derivations.site.browser.playground import examples
from derivations.site.browser.words import script_words
from tests.browser.runtime_site import OTHER_SCREENS, SCREENS, checked, downloads, reading
from tests.browser.test_every_page import AXE, OVERFLOW, axe  # noqa: F401

NOTES = r"""# Squares

<!-- given: $x \in \mathbb{R}$, $n \in \mathbb{N}$, $A \in \mathbb{R}^{n \times n}$ -->
$\newcommand{\sq}[1]{#1^2}$

- Inline, $(x + 1)^2 = \sq{x} + 2x + 1 = x^2 + 1$.

$$
\begin{aligned}
(A + A^T)^T &= A^T + A && \text{transpose} \\
&= 2A
\end{aligned}
$$

$$ \log(x^2) = 2 \log x $$

$$ x + 1 = 2
"""
VERDICTS = ["proved", "refuted", "proved", "refuted", "conditional", "unchecked"]
UNDECLARED = r"""Expanding,

$$ \|u + v\|^2 = u^T u + 2 u^T v + v^T v $$

The sigmoid is $g(z) = \frac{1}{1 + e^{-z}}$, and its derivative is

$$ g'(z) = \frac{e^{-z}}{(1 + e^{-z})^2} = g(z) (1 + g(z)) $$
"""
NOT_ONLY_TEXT = r"""# <img src="/stray.png" onerror="window.ran = 1">

<script>window.ran = 1</script> <style>body { background: url(/stray.png) }</style>
![picture](/stray.png) [link](javascript:window.ran=1) <https://example.org/stray>

```python
import js; js.ran = 1
```

<!-- given: $x \in \mathbb{R}$ -->

$\href{javascript:window.ran=1}{x} \includegraphics{/stray.png} \htmlStyle{color:red}{x}$

$\def\a#1{\a{#1#1}}\a{x}$

$$ \text{__import__("js").ran <img src=/stray.png>} = x $$

$$ x + x = 2x $$
"""


@pytest.fixture(scope="module", params=SCREENS + OTHER_SCREENS, ids=str)
def page(request, browser, small_address):
    folder, width = request.param
    with reading(browser, small_address, width) as page:
        page.home, page.language = small_address + folder, folder[:2] or "en"
        page.goto(page.home + "playground/")
        yield page


@pytest.fixture(params=SCREENS, ids=str)
def newcomer(request, browser, small_address):
    """A reader of their own, for tests that never start Python."""
    folder, width = request.param
    with reading(browser, small_address, width) as page:
        page.home, page.language = small_address + folder, folder[:2] or "en"
        yield page


def notes(page):
    return page.locator("textarea[data-notes]")


def test_each_step_gets_the_commands_verdict_with_its_reading_and_counterexample(page, axe):  # noqa: F811
    steps = [step for step in check_text(NOTES).steps if step.verdict != "skipped"]
    assert checked(page, NOTES) == [step.verdict for step in steps] == VERDICTS
    slip, said = page.locator("[data-results] [data-verdict]").nth(1), script_words(page.language)
    for text in (steps[1].reading, said["verdict"]["refuted"], said["step"]["counterexample"]):
        expect(slip).to_contain_text(text)
    expect(slip.locator(".dv-sides math")).to_have_text(["4", "2"])
    assert "\\" not in page.locator("[data-results]").inner_text()
    assert page.evaluate(OVERFLOW) == 0
    page.evaluate(axe)
    assert not page.evaluate(AXE.replace("axe.run(", 'axe.run("dv-playground", '))
    page.locator("[data-verdict=conditional] [data-line]").click()
    chosen = notes(page).evaluate("n => n.value.slice(n.selectionStart, n.selectionEnd)")
    assert chosen == r"= 2 \log x $$"


def test_notes_that_declare_nothing_get_guesses_and_nothing_green(page):
    steps = [step for step in check_text(UNDECLARED).steps if step.verdict != "skipped"]
    verdicts = ["conditional", "conditional", "refuted"]
    assert checked(page, UNDECLARED) == [step.verdict for step in steps] == verdicts
    cards, said = page.locator("[data-results] [data-verdict]"), script_words(page.language)
    own = said["playground"]
    for text in (own["guessed"]["conditional"], said["guess"]["a vector"], own["others_numbers"]):
        expect(cards.first).to_contain_text(text)
    for text in ("line 5", own["all_numbers"], said["step"]["counterexample"]):
        expect(cards.last).to_contain_text(text)
    expect(page.locator("[data-results] .dv-proved")).to_have_count(0)
    assert "under a guess" not in page.locator("[data-results]").inner_text()
    assert page.evaluate(OVERFLOW) == 0


def test_an_example_can_be_checked_and_an_edit_marks_its_results_as_old(page):
    page.locator("dv-playground select").select_option(index=2)
    expect(notes(page)).to_have_value(list(examples(page.language).values())[1])
    assert checked(page) == ["proved", "refuted", "proved"]
    notes(page).press("x")
    expect(page.locator(".dv-notice")).to_have_text(
        script_words(page.language)["playground"]["stale"]
    )


def test_text_from_a_link_stays_text(page):
    page.goto(f"{page.home}playground/#notes={quote(NOT_ONLY_TEXT)}")
    expect(notes(page)).to_have_value(NOT_ONLY_TEXT)
    assert checked(page)[-1] == "proved"
    results = page.locator("[data-results]")
    expect(results).to_contain_text('<img src="/stray.png" onerror="window.ran = 1">')
    expect(results.locator("img, script, style, a, [href], [src]")).to_have_count(0)
    assert page.evaluate("window.ran") is None
    assert not [url for url in page.asked if "stray" in url]


def test_a_step_of_the_book_opens_with_its_givens_and_can_be_broken(page):
    """It goes through two more pages, which download nothing again."""
    checked(page, "$$ 1 + 1 = 2 $$")
    before = downloads(page)
    page.goto(page.home + "bowl/")
    page.locator("#cost-gradient-2 .dv-mark").click()
    page.locator("#cost-gradient-2 a[data-playground]").click()
    expect(notes(page)).to_have_value(re.compile(r"J\(\\theta\) :="))
    assert page.url.startswith(page.home + "playground/#")
    assert checked(page) == ["proved", "proved"]
    broken = notes(page).input_value().replace("- y^{(i)}) x_j", "+ y^{(i)}) x_j")
    assert checked(page, broken) == ["proved", "refuted"]
    assert downloads(page) == before and len(before) == len(set(before))


def test_a_link_carries_the_notes_and_starts_nothing(newcomer):
    page, text = newcomer, "设 $a+b$ & 100% #1\n\n$$ a = b $$"
    page.goto(page.home + "playground/")
    notes(page).fill(text)
    page.locator("[data-action=share]").click()
    link = page.evaluate("navigator.clipboard.readText()")
    assert unquote_plus(link) == f"{page.home}playground/#notes={text}"
    page.evaluate("localStorage.clear()")
    page.goto(page.home)
    page.goto(link)
    expect(notes(page)).to_have_value(text)
    page.locator("a[hreflang]").first.click()
    expect(page.locator("html")).not_to_have_attribute("lang", page.language)
    expect(notes(page)).to_have_value(text)
    assert downloads(page) == []


def test_what_was_typed_outlasts_a_reload_a_link_and_a_paste(newcomer):
    page, text = newcomer, "My own notes, which took an hour: $$ a = b $$"
    page.goto(page.home + "playground/")
    notes(page).fill(text[:-3])
    notes(page).press_sequentially(text[-3:])
    page.reload()
    expect(notes(page)).to_have_value(text)
    page.goto(page.home + "playground/#notes=From+a+friend%")
    expect(notes(page)).to_have_value("From a friend%")
    notes(page).fill("Pasted over it")
    notes(page).fill("And again")
    earlier = page.locator("optgroup").last.locator("option")
    expect(earlier).to_have_text(["Pasted over it", text[:40]])
    page.locator("dv-playground select").select_option(value=text)
    expect(notes(page)).to_have_value(text)


def test_without_storage_the_address_keeps_the_notes(newcomer):
    page = newcomer
    page.add_init_script("Object.defineProperty(window, 'localStorage', { value: undefined })")
    page.goto(page.home + "playground/")
    notes(page).fill("kept")
    expect(page).to_have_url(page.home + "playground/#notes=kept")
    page.reload()
    expect(notes(page)).to_have_value("kept")


def test_a_file_opens_and_one_that_is_not_notes_leaves_the_text_alone(newcomer):
    page = newcomer
    page.goto(page.home + "playground/")

    def choose(name, content):
        with page.expect_file_chooser() as chooser:
            page.locator("[data-action=open]").click()
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})

    choose("a.md", "\ufeff# 笔记".encode())
    expect(notes(page)).to_have_value("# 笔记")
    cells = [("markdown", ["$$\n", "a\n$$"]), ("code", "print(1)"), ("markdown", "b")]
    notebook = {"cells": [{"cell_type": kind, "source": source} for kind, source in cells]}
    choose("a.ipynb", json.dumps(notebook).encode())
    expect(notes(page)).to_have_value("$$\na\n$$\n\nb")
    for name, content in (("old.md", "笔记".encode("gbk")), ("cut.ipynb", b"{")):
        choose(name, content)
        expect(page.locator(".dv-notice")).to_contain_text(name)
        expect(notes(page)).to_have_value("$$\na\n$$\n\nb")
