"""The files in `stored` are a book with a baseline of version 1, and are never to be edited."""

import json
from pathlib import Path

import pytest

CALL = "notes --baseline baseline.json"
PAGE, BASELINE = Path("notes/squares.md"), Path("baseline.json")
GIVEN = "<!-- given: $x \\in \\mathbb{R}$ -->\n\n"


def edit(old, new, file=PAGE):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), "utf-8")


def files():
    return {entry["file"] for entry in json.loads(BASELINE.read_text("utf-8"))["findings"]}


def test_the_stored_baseline_is_read_and_written_as_it_was(check):
    assert check("notes").code == 1
    counts = "2 proved, 1 conditional (1 {0}), 1 refuted (1 {0}), 2 unchecked (2 {0})\n"
    assert check(CALL) == (0, counts.format("in the baseline"), "")
    assert "::" not in check(f"{CALL} --format github").out
    stored = BASELINE.read_text("utf-8")
    BASELINE.unlink()
    assert check(f"{CALL} --update-baseline").code == 0
    assert BASELINE.read_bytes() == stored.encode()


def test_it_survives_moved_lines_new_spacing_and_another_folder(check, monkeypatch):
    edit("$$ \\frac{x}{x} = 1 $$\n", "")
    edit(GIVEN, f"# Squares\n\n{GIVEN}> $$\n> \\frac{{x}}{{x}}\n>   =1\n> $$\n\n")
    edit("x^2 - 1", "x^2 % really?\n  -1")
    edit("{square}", "{renamed}")
    monkeypatch.chdir("notes")
    run = check("squares.md --baseline ../baseline.json")
    assert (run.code, run.err) == (0, "")


@pytest.mark.parametrize(
    ("old", "new", "code", "verdict"),
    [
        ("x^2 + 2x + 1", "x^2 + 3x + 1", 1, "refuted"),
        ("x^2 - 1", "x^2 - 1 % and\n + 3", 1, "refuted"),
        (GIVEN, GIVEN + "$$ \\frac{x}{x} = 1 $$\n\n", 3, "conditional"),
    ],
)
def test_a_new_an_edited_or_a_copied_finding_is_reported(check, old, new, code, verdict):
    edit(old, new)
    run = check(f"{CALL} --format json")
    assert run.code == code and [each for each, by in run.amiss if not by] == [verdict]


def test_an_entry_excuses_nothing_graver(check):
    page = Path("notes/cubes.md")
    page.write_text("$$ (x + 1)^3 = x^3 + 1 $$")
    assert check(f"{CALL} --update-baseline").code == 0
    edit("$$", GIVEN + "$$", page)
    assert check(CALL).code == 1
    assert check(f"{CALL} --update-baseline").code == 0
    edit(GIVEN, "", page)
    assert check(CALL).code == 0


def test_a_mended_step_is_noted_and_an_update_drops_it(check):
    edit("x^2 - 1", "x^2 - 2x + 1")
    run = check(CALL)
    assert run.code == 0 and "1 finding no longer found" in run.err
    assert "now lists 3 findings" in check(f"{CALL} --update-baseline").err


def test_a_run_on_one_file_leaves_the_entries_of_the_others(check):
    Path("均值.md").write_text("$$ 1 + 1 = 3 $$")
    call = "均值.md --baseline baseline.json"
    assert check(call)[::2] == (1, "")
    assert check(f"{call} --update-baseline").code == 0
    assert files() == {"notes/squares.md", "均值.md"}
    PAGE.unlink()
    check(f"{call} --update-baseline")
    assert files() == {"均值.md"}


def test_it_may_be_saved_again_on_windows(check):
    text = json.dumps(json.loads(BASELINE.read_text("utf-8")), indent=4).replace("s/s", r"s\\s")
    BASELINE.write_text(text, "utf-8-sig", newline="\r\n")
    assert check(CALL)[::2] == (0, "")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"version": 2}', "version 2 needs a newer"),
        ('{"version": 1, "findings": [\n<<<<<<< HEAD\n', "baseline.json:2: not valid JSON"),
        ("# My notes", "baseline.json:1: not valid JSON"),
        ('{"findings": []}', "not a baseline"),
        ("[" * 100_000, "not a baseline"),
        ('{"version": 1, "findings": [3]}', 'finding 1 needs a text as its "file"'),
        ('{"version": 1, "findings": [{"file": "", "level": "ok", "latex": ""}]}', "none of"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_baseline_is_refused_and_never_overwritten(check, text, complaint):
    BASELINE.write_text(text)
    run = check(f"{CALL} --update-baseline")
    assert run.code == 2 and complaint in run.err and BASELINE.read_text() == text


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        ("notes --baseline gone.json", "--update-baseline writes it"),
        ("notes --update-baseline", "needs --baseline"),
        ("notes --baseline gone/b.json --update-baseline", "error: gone/b.json: "),
        (f"{CALL} --notation gone.md --update-baseline", "is left as it is"),
    ],
)
def test_a_bad_call_leaves_it_alone(check, call, complaint):
    before = BASELINE.read_bytes()
    run = check(call)
    assert run.code == 2 and complaint in run.err and BASELINE.read_bytes() == before


def test_a_guessed_step_is_excused_until_it_is_found_wrong(check):
    page, call = Path("a.md"), "a.md --baseline a.json --format json"
    page.write_text("The square is $g(x) = x^2$, so\n\n$$ g'(x) = 2x $$")
    assert check(f"{call} --update-baseline").amiss == [("conditional", "baseline")]
    edit("x^2", "-x^2", page)
    assert check(call).amiss == [("refuted", None)]
