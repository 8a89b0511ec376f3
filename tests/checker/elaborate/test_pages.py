"""Layouts and wordings. A page is judged by its worst step."""

from pathlib import Path

import pytest

from derivations.checker.check import PageCheck
from derivations.checker.elaborate import reader
from derivations.checker.pages.read import read_markdown
from derivations.checker.pending import pending_steps
from derivations.checker.reading import read_steps
from derivations.runtime.in_process import InProcess

WORST_FIRST = ["refuted", "unchecked", "conditional", "tested", "proved", "skipped"]
ALLOWED = {
    "true": {"proved", "tested"},
    "false": {"refuted", "unchecked"},
    "none": set(WORST_FIRST[1:]),  # it makes no false claim, though a line of it is no identity
    "pass": {"proved", "skipped"},
    "unsure": {"unchecked"},
    "refuted": {"refuted"},
}
X = "<!-- given: $x \\in \\mathbb{R}$ -->\n\n"


def cases():
    given = ""
    for number, line in enumerate(
        Path(__file__).with_name("pages.txt").read_text("utf-8").split("\n")
    ):
        kind, _, text = line.partition(" ")
        if kind == "given":
            given = f"<!-- given: {text} -->\n\n" if text else ""
        elif kind in ALLOWED:
            page = given + text.replace("¶", "\n\n").replace("⏎", "\n")
            yield pytest.param(kind, page, id=f"line-{number + 1}")


def results(text):
    page = read_markdown(text)
    return PageCheck(InProcess(), page).decide(pending_steps(page, read_steps(page)))


@pytest.mark.parametrize(("kind", "text"), list(cases()))
def test_a_page(kind, text):
    found = results(text)
    worst = min([step.verdict for step in found], key=WORST_FIRST.index, default="skipped")
    assert worst in ALLOWED[kind], [(step.latex, step.verdict, step.message) for step in found]


@pytest.mark.parametrize(
    "text",
    [
        r"$$\begin{aligned} x + x &= 2x && x \cdot x = 2x \end{aligned}$$",
        r"$$|x| = x \text{ for } x \ge 0, \quad \sqrt{x^2} = -x$$",
        r"$$\begin{cases} x + x = 2x \\ x - x = x \end{cases}$$",
        r"$$(x + 1)^2 = x^2 + 2x + 2 = 0$$",
        r"For $x > 0$, $$|x| = -x$$",
        r"Recall that $(x + 1)^2 = x^2 + 1$.",
        r"$$2x + 3 = 7$$ $$2x = 10$$ $$x = 5$$",
        r"$$\sin^2 x + \cos^2 x = 1$$ So $$\cos^2 x = 1 + \sin^2 x$$",
        r"$$\frac23 = 0.677$$",
    ],
)
def test_a_plain_slip_is_refuted_and_not_only_doubted(text):
    assert "refuted" in [step.verdict for step in results(X + text)]


def test_what_the_reader_loses_is_reported(monkeypatch):
    passages_of = reader.passages_of

    def forgetful(*arguments):
        passages = passages_of(*arguments)
        del passages[-1].chains[1:]
        return passages

    monkeypatch.setattr(reader, "passages_of", forgetful)
    kept, lost = results(X + r"$$x + x = 2x, \quad x - x = 0 x$$")
    assert (kept.verdict, lost.verdict, lost.latex) == ("proved", "unchecked", "x - x = 0 x")


def test_a_step_lists_what_its_reading_took_in():
    givens = r"<!-- given: $x \in \mathbb{R}$, $y \in \mathbb{R}$, $f(t) := |t|$ -->"
    step = results(givens + "\n\n" + r"$$f(x) = x \quad \text{if } x > 0$$")[-1]
    assert (step.verdict, step.uses) == ("proved", (r"x \in \mathbb{R}", "f(t) := |t|", "x > 0"))


@pytest.mark.parametrize(
    ("latex", "cause"),
    [("x\\_1 = x", "formatter"), ("x*{1} = x", "formatter"), ("2 \times x = x", "escape")],
)
def test_damage_is_named(latex, cause):
    assert cause in results(f"{X}$${latex}$$")[0].message


@pytest.mark.parametrize(("words", "verdict"), [("", "proved"), (r"\text{ later}", "unchecked")])
def test_a_type_with_words_beside_it_is_not_moved_before_a_condition(words, verdict):
    givens = rf"<!-- given: $x > 0, x \in \mathbb{{R}} {words}$ -->"
    assert results(givens + "\n\n$$|x| = x$$")[-1].verdict == verdict
