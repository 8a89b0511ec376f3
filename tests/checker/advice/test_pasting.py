"""Each hint is taken from the report and pasted where it says, as an author would."""

import re
from itertools import permutations

import pytest

from derivations import check_text
from derivations.checker import guesses
from derivations.checker.advice import drafting, pasting
from derivations.checker.pages.read import read_markdown
from derivations.checker.reading import read_steps
from derivations.reports.review import Review
from derivations.reports.text import plain, text_lines

SIZES = "<!-- given: $n \\in \\mathbb{N}$, $v \\in \\mathbb{R}^n$ -->\n"
PAGES = {
    "two vectors of one size": r"$$w^T v = v^T w$$ $$\|v\|^2 = v^T v$$",
    "a size and an array": r"$$\|w\|^2 = w^T w$$ $$2 n = n + n$$ $$\sum_{i=1}^n w_i^2 = w^T w$$",
    "an index": r"$$\frac{\partial}{\partial w_j} w^T w = 2 w_j$$ $$2 j = j + j$$",
    "a size that the page declares": SIZES + "$$w^T v = v^T w$$",
    "a definition in the prose": "The square is $g(z) = z^2$, so $$g'(z) = 2 z$$",
    "definitions in displays": r"$$f(x) = a x^2$$ $$h(x) = f(x) + 1$$ $$2 h(x) = 2 a x^2 + 2$$",
}


@pytest.fixture
def unguessed(monkeypatch):
    """A step has a hint only if no guess decides it."""
    monkeypatch.setattr(guesses, "open_to_guesses", lambda *_: [])


def spaced(text):
    return text.replace("$$ $$", "$$\n\nAnd\n\n$$").replace(" $$", "\n\n$$")


def offered(report):
    return {s.suggestion: s for s in report.steps if s.suggestion.startswith("probably")}


def pasted(page, notation, hint):
    comment = re.search("<!--.*-->", hint)[0] + "\n\n"
    if "--notation" in hint:
        return page, notation + comment
    at = page.rindex("-->\n") + 4 if "after the last given" in hint else 0
    return page[:at] + comment + page[at:], notation


def unchecked(report):
    return report.summary["unchecked"]


@pytest.mark.parametrize("name", PAGES)
def test_each_hint_declares_its_name_and_unlocks_what_it_says(name, unguessed):
    page = spaced(PAGES[name])
    before = check_text(page)
    assert offered(before)
    for hint, step in offered(before).items():
        after = check_text(*pasted(page, "", hint))
        assert step.undeclared not in {each.undeclared for each in after.steps}
        assert max(unchecked(before) - unchecked(after), 0) == step.unlocks


@pytest.mark.parametrize("name", PAGES)
def test_the_hints_pasted_in_any_order_get_the_page_proved(name, unguessed):
    for order in permutations(offered(check_text(spaced(PAGES[name])))):
        files = spaced(PAGES[name]), ""
        for _ in range(4):  # a step tells only of its first undeclared name
            for hint in order:
                files = pasted(*files, hint)
            report = check_text(*files)
            if not (order := offered(report)):
                break
        assert report.exit_code == 0, (files, [step.message for step in report.steps])


def test_a_hint_agrees_with_the_guesses_and_does_not_end_them():
    page = spaced(r"$$\sqrt{s^2} = s$$ $$w^T v = v^T w$$ $$s + 1 \le 7 s^3$$")
    (hint,) = offered(check_text(page))
    assert hint == "probably, in a --notation file, <!-- given: $s > 0$ -->"
    first, second, third = check_text(*pasted(page, "", hint)).steps
    assert (first.verdict, second.verdict, third.undeclared) == ("proved", "conditional", "")


def test_all_the_hints_of_a_long_page_take_a_few_readings_of_it(monkeypatch):
    names = [rf"{letter}_{{{label}}}" for letter in "abcuvw" for label in range(1, 21)]
    page = read_markdown("\n\nAnd\n\n".join(f"$$2 {x} + 1 = {x} + {x} + 1$$" for x in names))
    counts = []

    def counting(each, notation):
        counts.append(len(each.formulas))
        return read_steps(each, notation)

    for module in (pasting, drafting):
        monkeypatch.setattr(module, "read_steps", counting)
    found = pasting.hints(page, ())
    assert [hint.unlocks for hint in found.values()] == [1] * len(names)
    assert sum(counts) <= 7 * len(names)


def test_a_guess_that_would_raise_an_alarm_is_not_offered(monkeypatch):
    page = read_markdown(SIZES + "$$w + v = v + w$$")
    for guess, is_offered in [(r"\mathbb{R}^n", True), (r"\mathbb{R}^{2 \times 3}", False)]:
        monkeypatch.setattr(pasting, "draft", lambda *_, guess=guess: {"w": rf"w \in {guess}"})
        assert (pasting.hints(page, ())["w"].text != pasting.NO_FIT) == is_offered


def test_past_the_budget_the_hints_are_tried_together(monkeypatch):
    monkeypatch.setattr(pasting, "CHARACTERS_TO_TRY", 0)
    monkeypatch.setattr(pasting, "PAGES_TO_TRY", 0)
    found = pasting.hints(read_markdown("$$2 a = a + a$$"), ())
    assert found == {"a": (r"probably <!-- given: $a \in \mathbb{R}$ -->", 0)}


def test_the_report_names_the_declaration_that_unlocks_most_not_the_commonest_name(unguessed):
    steps = ["a + b = b + a", "a + c = c + a", "a + d = d + a", "2 z = z + z", "3 z = 2 z + z"]
    report = check_text("\n\nAnd\n\n".join(f"$${step}$$" for step in steps))
    *_, advice, _, hint, _, _ = map(plain, text_lines(Review(report)))
    assert advice == "Declare z first: 2 more steps can then be read."
    assert hint.endswith(r"<!-- given: $z \in \mathbb{R}$ -->")


@pytest.mark.parametrize(
    "latex",
    [
        "(x + 1)^2 = x^2 - 2x + 1",
        r"\frac{d}{dx} \left( \frac{x^3}{3} \right) = x",
        r"\begin{aligned} \frac{d}{dx} e^{-x} &= e^{-x} \end{aligned}",
        r"\nabla_v v^T v = 4 v",
    ],
)
def test_a_repair_that_is_pasted_gets_the_step_proved(latex):
    givens = SIZES + "<!-- given: $x \\in \\mathbb{R}$ -->\n\n"
    (step,) = check_text(f"{givens}$${latex}$$").steps
    new, old = re.findall("`(.*?)`", step.suggestion)
    start = latex.index("=") if step.suggestion.endswith("on the right") else 0
    assert latex.count(old, start) == 1
    mended = latex[:start] + latex[start:].replace(old, new)
    assert check_text(f"{givens}$${mended}$$").exit_code == 0
