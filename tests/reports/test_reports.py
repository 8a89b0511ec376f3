import json
from dataclasses import replace

from derivations.checker.evidence import Excerpt, Instance, Report, StepResult
from derivations.reports.machine import github_lines, json_lines
from derivations.reports.review import Review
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
    return "\n".join(map(plain, text_lines(Review(Report(steps)))))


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
    annotation, _ = github_lines(Review(Report((step,))))
    assert annotation.isprintable()
    assert annotation.startswith("::error file=a%2Cb%3A%250A\\x1b[2J\\r %3A%3Aerror%3A%3Ax\\u202e,")
    assert json.loads("\n".join(json_lines(Review(Report((step,))))))["steps"][0]["latex"] == odd


def test_an_annotation_has_the_place_and_the_severity():
    error, warning, _ = github_lines(Review(Report((UNDECLARED, WRONG))))
    assert error.startswith("::error file=a.md,line=3,col=5,title=refuted::it is false%0A")
    assert warning.startswith("::warning file=a.md,line=1,col=1,")


def unread(line, message, file="a.md"):
    return replace(UNDECLARED, file=file, line=line, message=message, undeclared="")


def test_mistakes_come_first_and_then_the_largest_cause():
    doubtful = replace(unread(8, "it may be no claim"), counterexample=WRONG.counterexample)
    steps = [
        replace(unread(1, "no proof"), verdict="tested", severity="ok"),
        unread(2, "a set is not read"),
        unread(4, "these dots are not read"),
        unread(5, "in f(x, y), these dots are not read"),
        unread(6, "in X, these dots are not read", "b.md"),
        replace(unread(7, "it needs x > 0"), verdict="conditional"),
        doubtful,
        replace(WRONG, file="z.md"),
    ]
    lines = text(*steps).splitlines()
    assert [line for line in lines if line and line[0] != " "][:-1] == [
        "z.md:3:5: refuted [square-1]: it is false",
        "a.md:7:1: conditional: it needs x > 0",
        "a.md:8:1: unchecked: it may be no claim",
        "a.md:4:1: unchecked: these dots are not read (and in 2 more steps)",
        "a.md:2:1: unchecked: a set is not read",
        "a.md:1:1: tested: no proof",
    ]
    assert "    also at: 5:1, b.md:6:1" in lines


def test_no_counterexample_is_hidden_in_a_group():
    first = replace(WRONG, verdict="unchecked", severity="warning")
    assert text(first, replace(first, line=9, reading="y = 1")).count("left:") == 2


def test_a_long_list_of_places_is_cut_short():
    report = text(*(unread(line, "it is not read") for line in range(1, 15)))
    assert "10:1, 11:1 and 3 more places, which --verbose shows" in report


def test_a_run_that_passes_by_leniency_is_not_green():
    report = Report((WRONG,))
    for review in (Review(report, {0: "comment"}), Review(report, fail_on="never")):
        *_, [(_, style)] = text_lines(review)
        assert (review.exit_code, style) == (0, "bold yellow")


GUESSED = replace(unread(1, "it holds under a guess"), verdict="conditional", is_guessed=True)
LIKELY = replace(unread(9, "it is likely false"), suggestion="check the sign: …", is_guessed=True)
MIXED = [
    *(replace(GUESSED, line=line) for line in range(1, 31)),
    replace(GUESSED, file="b.md"),
    *(unread(line, "a set is not read") for line in (2, 3)),
    replace(unread(7, "it needs x > 0"), verdict="conditional"),
    LIKELY,
    WRONG,
]


def test_likely_mistakes_follow_the_sure_ones_and_guesses_are_one_group_a_file():
    lines = text(*MIXED).splitlines()
    assert [line for line in lines if line and line[0] != " "] == [
        "a.md:3:5: refuted [square-1]: it is false",
        "a.md:9:1: unchecked: it is likely false",
        "a.md:7:1: conditional: it needs x > 0",
        "a.md:1:1: conditional: 30 steps hold under guessed types",
        "b.md:1:1: conditional: 1 step holds under guessed types",
        "a.md:2:1: unchecked: a set is not read (and in 1 more step)",
        "32 conditional (31 under a guess), 1 refuted, 3 unchecked",
    ]
    assert sum("derivations init" in line for line in lines) == 1
    verbose = map(plain, text_lines(Review(Report(tuple(MIXED))), verbose=True))
    assert sum("it holds under a guess" in line for line in verbose) == 31


def test_guesses_take_one_notice_a_file_and_the_json_marks_them():
    review = Review(Report(tuple(MIXED)))
    *annotations, _ = github_lines(review)
    kinds = [line.split()[0] for line in annotations]
    assert kinds == ["::error", *["::warning"] * 4, *["::notice"] * 2]
    assert "likely false" in annotations[1]
    steps = json.loads("\n".join(json_lines(review)))["steps"]
    assert [step["guessed"] for step in steps] == [step.is_guessed for step in MIXED]
