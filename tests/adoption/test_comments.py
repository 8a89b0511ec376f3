import json
import re
from pathlib import Path

import pytest

from derivations.adoption.comments import with_comments
from derivations.checker.check import Source, check_source
from derivations.reports.review import Review
from derivations.runtime.in_process import InProcess

GIVEN = "<!-- given: $x \\in \\mathbb{R}$ -->\n\n"
HTML, LATEX = "<!-- derivations: ignore -->", "% derivations: ignore"
WRONG = "x + x = 3x"
IGNORED, REPORTED = ("refuted", "comment"), ("refuted", None)
PAGES = [
    (f"{HTML}\n\n$${WRONG}$$\n\nAnd\n\n$${WRONG}$$", [IGNORED, REPORTED]),
    (f"{HTML}\n$${WRONG} = 4x$$", [IGNORED, REPORTED]),
    (f"{HTML}\n{HTML}\n$${WRONG} = 4x$$", [IGNORED, IGNORED]),
    (f"> <!--derivations：ignore 待改-->\n> ```math\n> {WRONG}\n> ```", [IGNORED]),
    (f"So {HTML} $2x = {WRONG}$.", [IGNORED]),
    (f"$$\n{WRONG} \\\\\n= 4x {LATEX} for now\n$$", [REPORTED, IGNORED]),
    (f"{HTML}\n$$\n{WRONG} \\\\ {LATEX}\n= 4x\n$$", [IGNORED, IGNORED]),
    (f"```\n{HTML}\n```\n$${WRONG}$$", [REPORTED]),
    (f"`{HTML}`\n$${WRONG}$$", [REPORTED]),
    (f"{HTML}\nSome words.\n\n$${WRONG}$$", [REPORTED]),
    (f"<!-- derivations: ignore-all -->\n$${WRONG}$$", [REPORTED]),
]


@pytest.mark.parametrize("file", ["a.md", "a.ipynb"])
@pytest.mark.parametrize(("text", "expected"), PAGES)
def test_a_comment_ignores_one_step(tmp_path, file, text, expected):
    cells = [{"cell_type": "markdown", "source": source} for source in (GIVEN, text)]
    page = GIVEN + text if file == "a.md" else json.dumps({"cells": cells}, ensure_ascii=False)
    (tmp_path / file).write_text(page, "utf-8", newline="\r\n")
    report = check_source(InProcess(), Source(page, str(tmp_path / file)))
    review, notes = with_comments(Review(report))
    found = [(step.verdict, review.ignored.get(at)) for at, step in enumerate(report.steps)]
    assert [each for each in found if each[0] != "proved"] == expected
    assert (review.exit_code, notes) == (int(REPORTED in expected), [])


@pytest.mark.parametrize("page", ["command.md", "command.zh.md"])
def test_the_manuals_steps_are_ignored_and_never_shown_as_proved(check, page):
    manual = (Path(__file__).parents[2] / "docs/manual" / page).read_text("utf-8")
    (example,) = re.findall(r"```markdown\n(<!-- derivations.*?)```", manual, re.DOTALL)
    Path("a.md").write_text(GIVEN + example, "utf-8")
    assert check("a.md") == (0, "1 proved, 2 refuted (2 ignored by a comment)\n", "")
    assert len(re.findall(r": refuted: .*by a comment", check("a.md --verbose").out)) == 2
    assert "lists 0 findings" in check("a.md --baseline new.json --update-baseline").err


def test_a_comment_with_nothing_to_ignore_is_noted_and_reaches_no_further(check):
    Path("a.md").write_text(f"{GIVEN}{HTML}\n$$x + x = 2x$$\n\nAnd\n\n$${WRONG}$$")
    assert check("a.md")[::2] == (1, "note: a.md:3: this comment has nothing to ignore\n")


def test_a_comment_takes_a_mistake_before_a_step_that_holds_under_a_guess(check):
    chain = "(x + 1)^2 = (x + 1)(x + 1) = x^2 - 2x + 1"
    Path("a.md").write_text(f"<!-- derivations: ignore -->\n$$ {chain} $$")
    assert check("a.md --format json").amiss == [("conditional", None), ("refuted", "comment")]
