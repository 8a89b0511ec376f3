import pytest
from hypothesis import given
from hypothesis import strategies as st

from derivations.checker.pages.model import Position
from derivations.checker.pages.read import read_markdown

FOUND = {
    "inline": ("so $a=b$.", ["a=b"]),
    "padded": ("so $ a = b $ and $ c $.", ["a = b", "c"]),
    "between Chinese": ("因此$a=b$，而$c$是常数", ["a=b", "c"]),
    "adjacent": ("$a$$b$", ["a", "b"]),
    "math in text in math": (r"$a \text{ if $b$} = c$", [r"a \text{ if $b$} = c"]),
    "round": (r"so \(a=b\).", ["a=b"]),
    "square": (r"so \[a=b\] holds", ["a=b"]),
    "doubly escaped": (r"so \\(a=b\\)", ["a=b"]),
    "GitHub's": ("so $`a=b`$.", ["a=b"]),
    "no blank lines": ("so\n$$\na=b\n$$\nholds", ["a=b"]),
    "lines like Markdown": ("so $$a\n=\nb\n- c\n+ d\n> e\n$$", ["a\n=\nb\n- c\n+ d\n> e"]),
    "blank lines inside": ("$$\n\na\n\n= b\n\n$$", ["a\n\n= b"]),
    "in a list": ("1. so\n   $$\n   a\n   - b\n   $$\n2. $c$", ["a\n- b", "c"]),
    "in a list, unindented": ("- so $$\na=b\n$$\n- $c$", ["a=b", "c"]),
    "in a quote": ("> $$\n> a\n> = b\n> $$", ["a\n= b"]),
    "in a heading": ("## On $a=b$ ##", ["a=b"]),
    "in a table": ("| a | b |\n|---|---|\n| $|x|$ | $y$ |", ["|x|", "y"]),
    "in HTML": ('<div align="center">\n$$a=b$$\n</div>', ["a=b"]),
    "in a link": ("[on $a$](http://x/$b$)", ["a"]),
    "in a footnote": ("[^1]: $a=b$", ["a=b"]),
    "in a tab": ('=== "One"\n\n    $a$', ["a"]),
    "emphasis marks": ("$a_1 * b_2 * c$", ["a_1 * b_2 * c"]),
    "fence": ("- ```math\n  a\n    = b\n  ```", ["a\n  = b"]),
    "bare": ("\\begin{align*}\na &= b\n\\end{align*}", ["\\begin{align*}\na &= b\n\\end{align*}"]),
    "code": ("`$a=b$` ``$`c$``\n\n```\n$$d$$\n```\n\n    $e$\n\n<code>$f$</code>", []),
    "code element": ("<pre>\n$a$\n\n$b$\n</pre>\n\n$c$", ["c"]),
    "comment": ("<!-- $a=b$\n\n- $c$ -->\n$d$", ["d"]),
    "prices": ("It costs $5 and $10, or $5-$10, or 5$ and 10$.", []),
    "a product among terms": ("So $a + bx + c$, not $A or B$.", ["a + bx + c"]),
    "price and formula": ("For $5 a month, $x=1$; 价格$5，另一个$y$", ["x=1", "y"]),
    "numbers": ("$5$ and $2x = 1$ and $1 - h$", ["5", "2x = 1", "1 - h"]),
    "escaped": (r"\$a=b\$ and \[1\]", []),
}


def assert_placed(text):
    lines = text.split("\n")
    for formula in read_markdown(text).formulas:
        for offset, character in enumerate(formula.latex):
            at = formula.position(offset)
            assert character.isspace() or lines[at.line - 1][at.column - 1] == character


@pytest.mark.parametrize(("text", "expected"), FOUND.values(), ids=FOUND)
def test_formulas_are_found_in_their_places(text, expected):
    page = read_markdown(text)
    assert [formula.latex for formula in page.formulas] == expected
    assert not page.flaws
    assert_placed(text)


@pytest.mark.parametrize("text", [text for text, _ in FOUND.values()], ids=FOUND)
def test_line_ends_and_a_byte_order_mark_change_nothing(text):
    assert read_markdown("\ufeff" + text.replace("\n", "\r\n")) == read_markdown(text)


PIECES = [
    *(
        "$",
        "$$",
        "\n",
        "\n\n",
        " ",
        "    ",
        "\t",
        "> ",
        "- ",
        "# ",
        "a=b",
        "word",
        "`",
        "[",
        "](x)",
    ),
    *("\\[", "\\]", "\\", "!!! given", "<!-- given:", "-->", "```math\n", "```", "*", "<pre>"),
    *(":::{note}", ":::", "```{math} ", ":label: x", "[^1]: ", "<div>", "{math}`", " {#eq-a}"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_read_and_every_character_is_where_it_is_said_to_be(text):
    assert_placed(text)


def test_only_display_delimiters_make_a_display():
    page = read_markdown("$a$ \\(a\\) $$a$$ \\[a=b\\]\n```math\na\n```")
    assert [formula.display for formula in page.formulas] == [False, False, True, True, True]


def test_blocks_nest_fold_and_end_with_their_indent():
    page = read_markdown(
        '!!! suppose "When $t$"\n    !!! given\n        $a$\n\n    $b$\n'
        "???+ summary\n\t??? Pitfall\n\t\t$c$\n$d$\n"
    )
    assert {f.latex: [block.kind for block in f.blocks] for f in page.formulas} == {
        "t": ["suppose"],
        "a": ["suppose", "given"],
        "b": ["suppose"],
        "c": ["pitfall"],
        "d": [],
    }
    assert page.formulas[3].admonitions == ("summary", "pitfall")


def test_each_given_comment_is_a_block_of_its_own():
    a, b, c, d = read_markdown("<!-- given: $a$,\n\n- $b$ --> $c$ <!--Given:$d$-->").formulas
    assert a.blocks == b.blocks != d.blocks
    assert (a.blocks[0].kind, c.blocks, d.blocks[0].kind) == ("given", (), "given")


def test_a_formula_knows_the_words_before_it():
    page = read_markdown("The **weights** $a$,\n\n$= b$ so $c$\n# Next\n$d$")
    assert [formula.lead_in for formula in page.formulas] == ["The weights", "", "so", ""]
    assert [formula.follows_formula for formula in page.formulas] == [False, True, False, False]


def test_front_matter_is_read_and_holds_no_formulas():
    page = read_markdown('---\nchapter: ridge\ntitle: "$a$"\n---\n$b$')
    assert page.front_matter == {"chapter": "ridge", "title": "$a$"}
    assert [formula.position() for formula in page.formulas] == [Position(5, 2)]
    assert len(read_markdown("---\n$a$\n---\n").formulas) == 1


@pytest.mark.parametrize(
    "broken",
    ["$$\na=b", "$$a=b", "$$a=b$", "\\begin{align} a", "\\[a=b", "$a=b", "!!! given\nno indent"],
)
@pytest.mark.parametrize("between", ["\n\n", "\n\nSo\n\n", "\n\n因此\n\n"])
def test_what_is_left_open_is_named_and_hides_nothing(broken, between):
    page = read_markdown(f"{broken}{between}$$\nc=d\n$$\n\n$$e=f$$")
    assert [flaw.position for flaw in page.flaws] == [Position(1, 1)]
    assert [formula.latex for formula in page.formulas] == ["c=d", "e=f"]


def test_nesting_past_the_limit_is_named():
    page = read_markdown("> " * 500 + "$a=b$\n\n$c$")
    assert "nested" in page.flaws[0].message
