"""What a build publishes for practice, and the words for each answer."""

import json

import pytest

from derivations.checker.evidence import StepResult
from derivations.checker.stages import pages_and_steps
from derivations.gate.report import CheckedStep, PageReport
from derivations.practice.answers import REASONS
from derivations.practice.hints import outline
from derivations.site.browser.calls.practice import judge
from derivations.site.pages.documents import load
from derivations.site.practice.publish import tasks_of, words
from tests.browser.hosting import chapter_files
from tests.practice.study import trials

NOTATION = (
    "!!! given\n    $\\newcommand{\\half}{\\frac12}$ $x \\in \\mathbb{R}$\n",
    "/private/notation.md",
)
PAGE = r"""
$$ x \cdot x + x = x^2 + x = x (x + 1) \label{a} $$

!!! exercise
    Show that it is never negative.

    ??? solution
        $$ x^2 - x + \half^2 = \left(x - \half\right)^2 \ge 0 \label{b} $$
"""


def published(text, notation=(), unproved=()):
    _, steps = pages_and_steps((text, "page.md"), notation)
    verdicts = ["tested" if step.id in unproved else "proved" for step in steps]
    checked = (
        CheckedStep(StepResult(step.id, "page.md", 1, 1, step.latex, step.role, verdict))
        for step, verdict in zip(steps, verdicts, strict=True)
    )
    report = PageReport("page.md", steps=tuple(checked))
    document = load("page.md", "page/", text, report, notation)
    return tasks_of(document, "en"), steps


def test_the_published_data_is_all_that_the_judge_needs():
    tasks, _ = published(PAGE, (NOTATION,))
    assert b"private" not in tasks.file
    data = json.loads(tasks.file)
    solution = data["derivations"][-1]
    given = data["sources"], solution["derivation"], solution["tasks"][-1]["task"]
    square = r"(\half - x)^2"
    assert judge(*given, "0")["reason"] == "to_be_shown"
    assert judge(*given, f"= {square}")["reason"] == "on_the_way"
    assert judge(*given, "0", [square])["reached"] == 2
    assert judge(*given, "1", [square])["outcome"] == "wrong"


def test_a_step_that_is_not_proved_is_no_task():
    assert "a-1" in published(PAGE, (NOTATION,))[0].ids("step").split()
    assert "a-1" not in published(PAGE, (NOTATION,), unproved=["a-1"])[0].ids("step").split()


@pytest.mark.parametrize("name", ["sigmoid", "softmax", "ridge"])
def test_both_languages_of_a_chapter_have_the_same_tasks(name):
    found = []
    for file in chapter_files(f"{name}.*"):
        derivations = json.loads(published(file.read_text("utf-8"))[0].file)["derivations"]
        found.append([(each["steps"], each["stamp"], each["tasks"]) for each in derivations])
    english, chinese = found
    assert english and english == chinese


def test_every_answer_has_words_in_both_languages():
    def keys(table):
        return {key: keys(each) if isinstance(each, dict) else "" for key, each in table.items()}

    assert keys(words("en")) == keys(words("zh"))
    assert set(words("en")["reason"]) == {reason for each in REASONS.values() for reason in each}


def test_a_hint_hides_what_is_new():
    hint = outline(r"\frac{1}{1 + e^{-z}} + a + a", r"\frac{1}{1 + e^{-z}} + 2 a")
    assert hint.startswith(r"\frac{1}{1 + e^{-z}} + {\square}") and "2" not in hint


def test_a_sample_of_the_books_steps():
    found = list(trials(["sigmoid", "matrix-calculus", "ridge"], 12, seed=0))
    assert [each for each in found if each.is_amiss] == []
    assert sum(each.kind == "false mutant" for each in found) >= 6
