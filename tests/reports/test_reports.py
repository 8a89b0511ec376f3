import json
from dataclasses import replace

from derivations.checker.evidence import Excerpt, Instance, Report, StepResult
from derivations.reports.machine import github_lines, json_lines
from derivations.reports.text import describe, plain, text_lines

WRONG = StepResult(
    *("square-1", "a.md", 3, 5, "x^2 = 2x", "step", "refuted"),
    label="square",
    message="it is false",
    reading="x^2 = 2 * x",
    counterexample=Instance({"x": "1"}, "1", "2"),
    severity="error",
    excerpt=Excerpt("x^2 = 2x", 4, 8),
)
UNDECLARED = StepResult(
    *("a.md:1:1", "a.md", 1, 1, "y = y", "step", "unchecked"),
    message="y is not declared",
    severity="warning",
    undeclared="y",
)


def text(*steps):
    return "\n".join(map(plain, text_lines(Report(steps))))


def test_a_failure_shows_place_caret_reading_and_counterexample():
    assert describe(WRONG).split("\n") == [
        "a.md:3:5: refuted [square-1]: it is false",
        "    x^2 = 2x",
        "        ^~~~",
        "    read as: x^2 = 2 * x",
        "    with:    x = 1",
        "    left:    1",
        "    right:   2",
    ]


def test_the_caret_allows_for_wide_characters_and_long_lines():
    assert "\n" + " " * 9 + "^\n" in describe(replace(WRONG, excerpt=Excerpt("因此 =", 3, 4)))
    long = Excerpt("x + " * 50 + "x = 2x" + " + x" * 50, 202, 400)
    _, line, caret, *_ = describe(replace(WRONG, excerpt=long)).split("\n")
    assert line[caret.index("^")] == "=" and len(line) < 130


def test_an_undeclared_name_is_reported_once():
    report = text(UNDECLARED, UNDECLARED, UNDECLARED)
    assert report.count("not declared") == 1
    assert "2 more steps" in report and report.endswith("3 unchecked")


def test_a_pitfall_that_is_refuted_is_only_counted():
    assert text(replace(WRONG, role="pitfall", severity="ok")) == "1 refuted (1 in pitfalls)"


def test_the_text_of_notes_stays_text():
    odd = "a,b:%0A\x1b[2J\r\n::error::x\u202e"
    step = replace(WRONG, file=odd, latex=odd, message=odd, reading=odd, excerpt=Excerpt(odd, 0, 1))
    assert text(step).replace("\n", "").isprintable()
    annotation, _ = github_lines(Report((step,)))
    assert annotation.isprintable()
    assert annotation.startswith("::error file=a%2Cb%3A%250A\\x1b[2J\\r %3A%3Aerror%3A%3Ax\\u202e,")
    assert json.loads("\n".join(json_lines(Report((step,)))))["steps"][0]["latex"] == odd


def test_an_annotation_has_the_place_and_the_severity():
    error, warning, _ = github_lines(Report((WRONG, UNDECLARED)))
    assert error.startswith("::error file=a.md,line=3,col=5,title=refuted::it is false%0A")
    assert warning.startswith("::warning file=a.md,line=1,col=1,")
