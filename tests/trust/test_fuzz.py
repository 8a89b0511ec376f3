"""No text makes the reader crash, and whatever it does not read it accounts for."""

from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.checker.pages.model import UnreadableFile
from derivations.checker.pages.read import read_source
from tests.trust.fuzz import case, read

MARKUP = ["$", "$$", "\n", "\n\n", "    ", "> ", "- ", "`", "```math", "!!! given", "<!-- given:"]
MARKUP += ["-->", r"\(", r"\]", r"\begin{align}", r"\end{align}", "x = 1", "\\", "|", "\r", "---"]


def is_accounted_for(task):
    return bool(task.claim or task.result.message or task.result.verdict == "skipped")


@settings(max_examples=300)
@given(st.one_of(st.integers(0, 10**9).map(case), st.tuples(st.text(), st.text())))
def test_any_formula_is_read_or_refused(texts):
    assert all(map(is_accounted_for, read(*texts)))


@settings(max_examples=300)
@given(st.lists(st.one_of(st.sampled_from(MARKUP), st.text(max_size=3)), max_size=30).map("".join))
def test_any_formula_that_is_found_lies_in_the_file(text):
    try:
        formulas = read_source(text, "notes.md").formulas
    except UnreadableFile as error:
        assert str(error).startswith("notes.md")
    else:
        lines = 1 + text.count("\n") + text.count("\r")
        assert all(1 <= formula.position(0).line <= lines for formula in formulas)
