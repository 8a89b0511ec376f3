from pathlib import Path

import pytest

CALLS = ["", *(f"--fail-on {each}" for each in ("unchecked", "conditional", "refuted", "never"))]


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("$$x + x = 2x$$", [0, 0, 0, 0, 0]),
        ("$$y + y = 2y$$", [3, 3, 0, 0, 0]),
        (r"$$\frac{x}{x} = 1$$", [3, 3, 3, 0, 0]),
        ("$$x + x = 3x$$", [1, 1, 1, 1, 0]),
        ("!!! pitfall\n    $$x + x = 2x$$", [1, 1, 1, 1, 0]),
        ("No step.", [3, 3, 3, 3, 0]),
        ("\0", [2, 2, 2, 2, 2]),
    ],
)
def test_the_exit_code_at_each_level(check, text, codes):
    Path("a.md").write_text("<!-- given: $x \\in \\mathbb{R}$ -->\n\n" + text)
    runs = [check(f"a.md {call}") for call in CALLS]
    assert [run.code for run in runs] == codes
    assert len({run.out for run in runs}) == 1


@pytest.mark.parametrize(("sign", "codes"), [("+", [3, 3, 0, 0, 0]), ("-", [1, 1, 1, 1, 0])])
def test_a_guess_that_holds_is_as_mild_as_an_unchecked_step(check, sign, codes):
    Path("a.md").write_text(f"$$(x + 1)^2 = x^2 {sign} 2x + 1$$")
    assert [check(f"a.md {call}").code for call in CALLS] == codes
