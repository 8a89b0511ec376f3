"""Whole pages, from Markdown to verdicts."""

import json

import pytest

from derivations.checker.check import PageCheck
from derivations.checker.pages.read import read_markdown
from derivations.runtime import limits
from derivations.runtime.check_files import check_files
from derivations.runtime.in_workers import InWorkers

X = "<!-- given: $x \\in \\mathbb{R}$ -->\n\n"
TRUE, FALSE = "$$(x + 1)^2 = x^2 + 2x + 1$$\n\n", "$$(x + 1)^2 = x^2 + 1$$\n\n"


@pytest.fixture(scope="module")
def runner():
    with InWorkers(cache=False, jobs=1) as runner:
        yield runner


@pytest.fixture
def check(runner, tmp_path):
    def check(text, notation=None, name="page.md"):
        (tmp_path / name).write_text(text, "utf-8")
        if notation:
            (tmp_path / "notation.md").write_text(notation, "utf-8")
        return check_files(runner, [tmp_path], [tmp_path / "notation.md"] if notation else [])

    return check


def verdicts(report):
    return [step.verdict for step in report.steps if step.verdict != "skipped"]


@pytest.mark.parametrize(
    ("text", "expected", "code"),
    [
        (TRUE, ["proved"], 0),
        (FALSE, ["refuted"], 1),
        ("$$\\frac{x^2}{x} = x$$", ["conditional"], 3),
        ("<!-- given: $x > 1$, $x < 0$ -->\n\n" + FALSE, ["unchecked"], 3),
        ("<!-- given: $v \\in \\mathbb{R}^2$ -->\n\n$$v + v^T = 2v$$", ["refuted"], 1),
        ("!!! pitfall\n    " + FALSE, ["refuted"], 0),
        ("??? pitfall\n    " + TRUE, ["proved"], 1),
        ("!!! theorem\n    " + FALSE, ["refuted"], 1),
        ("$$x = (x$$\n\n$$ x = x\n\nAnd so on.\n\n" + TRUE, ["unchecked"] * 2 + ["proved"], 3),
        ("$$(x + 1)^2 = x^2 + 2x + 1$$\n\n$= x (x + 2) + 2$", ["proved", "refuted"], 1),
        ("$$（x − 1）^2 ＝ x^2\u200b − 2x + 1，$$", ["proved"], 0),
        ("Only $x = 1$ in passing.", [], 3),
        ("Only $f(x) = [0, 1)$ in passing, and $f(x)) = 1$.", ["unchecked"], 3),
    ],
)
def test_a_page(check, text, expected, code):
    report = check(X + text)
    assert (verdicts(report), report.exit_code) == (expected, code)


def test_nothing_is_proved_from_a_false_theorem(check):
    theorem = "!!! theorem\n    $$(x + 1)^2 = x^2 + 1 \\label{dream}$$\n\n"
    use = "$$\\begin{aligned} 2 (x + 1)^2 &= 2x^2 + 2 && \\eqref{dream} \\end{aligned}$$"
    assert verdicts(check(X + theorem + use)) == ["refuted", "refuted"]


def test_a_notebook_is_checked_as_its_markdown_is(check):
    cells = [{"cell_type": "markdown", "source": [text]} for text in (X, TRUE, FALSE)]
    text = json.dumps({"cells": cells}, indent=1)
    report = check(text, name="page.ipynb")
    assert verdicts(report) == ["proved", "refuted"]
    wrong = report.steps[-1]
    assert text.split("\n")[wrong.line - 1][wrong.column - 1 :].startswith("= x^2 + 1")


def test_a_notation_file_applies_and_is_heard_from_only_when_amiss(check):
    assert verdicts(check(TRUE, notation=X + TRUE)) == ["proved"]
    broken, _ = check(TRUE, notation=X + "<!-- given: $y \\in (0$ -->").steps
    assert (broken.verdict, broken.file[-11:]) == ("unchecked", "notation.md")


def test_an_unreadable_file_hides_no_other(check, tmp_path):
    (tmp_path / "a.md").write_bytes(b"\xff")
    report = check(X + FALSE)
    assert (verdicts(report), len(report.errors), report.exit_code) == (["refuted"], 1, 2)


@pytest.mark.parametrize(
    "latex",
    [
        "9^{9^9} = 1",
        "{" * 10_000 + "x" + "}" * 10_000 + " = x",
        "(" * 5_000 + "x" + ")" * 5_000 + " = x",
        r"\newcommand{\again}{\again\again} \again = x",
        "x + " * 50_000 + "x = x",
        "(10^{9})! = 1",
    ],
    ids=["tower", "braces", "brackets", "macro", "long", "factorial"],
)
def test_past_a_limit_the_step_is_not_accepted_and_the_run_goes_on(check, latex):
    monster, after = check(f"{X}$${latex}$$\n\nThen\n\n{TRUE}").steps
    assert monster.verdict in ("unchecked", "refuted") and "bug" not in monster.message
    assert after.verdict == "proved"


def test_a_step_that_runs_out_of_time_is_unchecked_and_never_cached(tmp_path, monkeypatch):
    monkeypatch.setenv("DERIVATIONS_CACHE", str(tmp_path))
    page = read_markdown(X + TRUE)
    with monkeypatch.context() as patch, InWorkers() as runner:
        patch.setattr(limits, "SECONDS", 1e-6)
        (stopped,) = PageCheck(runner, page).results()
    assert stopped.verdict == "unchecked" and "limit" in stopped.message
    with InWorkers() as runner:
        assert PageCheck(runner, page).results()[0].verdict == "proved"
