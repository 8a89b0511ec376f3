"""A false relation is never missed, wherever it is planted. No layout makes a true page false."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.checker.check import PageCheck
from derivations.checker.pages.read import read_markdown
from derivations.checker.pending import pending_steps
from derivations.checker.reading import read_steps
from derivations.runtime.in_process import InProcess

EXECUTOR = InProcess()
GIVEN = "<!-- given: $a, b, x \\in \\mathbb{R}$; $U \\text{ a random variable}$ -->"
# The lines of each chain are equal. The last entry is a term that makes any one of them wrong.
CHAINS = [
    (["(a + b)^2", "(a + b)(a + b)", "a^2 + 2ab + b^2"], "ab"),
    (["(x + 1)(x - 1)", "x^2 - x + x - 1", "x^2 - 1"], "x"),
    (["a (b + x)", "ab + ax", "xa + ba"], "b^2"),
    ([r"\mathbb{E}[a (U + b)]", r"\mathbb{E}[aU] + ab", r"a \mathbb{E}[U] + ab"], "b"),
    ([r"\left(\sum_{k=0}^\infty 2^{-k} a\right) + x", "a + a + x", "2a + x"], "x"),
]
NORMAL = r"$V \sim \mathcal{N}(a, 4)$"
# Each of these has givens of its own, and is laid out only a few times, as it is slower to decide.
WIDER_CHAINS = {
    "abstract law": (
        r"$p(y, z) \text{ a positive joint distribution}$",
        [r"p(y \mid z) p(z)", "p(y, z)", r"p(z \mid y) p(y)"],
        "p(z)",
    ),
    "information": (
        r"$p(y, z) \text{ a positive joint distribution}$",
        [r"H(Y) - H(Y \mid Z)", "I(Y; Z)", r"D_{KL}(p(y, z) \| p(y) p(z))"],
        "1",
    ),
    "named law": (
        NORMAL,
        [r"\mathbb{E}[V^2]", r"\operatorname{Var}(V) + a^2", "4 + a^2"],
        "a",
    ),
    "sample": (
        r"$V, W \text{ i.i.d.}$",
        [r"\mathbb{E}[V W]", r"\mathbb{E}[V] \mathbb{E}[W]", r"\mathbb{E}[V]^2"],
        r"\operatorname{Var}(V)",
    ),
    "optimum": (
        r"$y \in \mathbb{R}$",
        [r"\left(\min_{y : y \ge 2} y^2\right)", "4", r"\left(\max_{y : y \le 1} 4 y\right)"],
        "1",
    ),
}
EQUALS = ["=", "=", r"\overset{\text{by def}}{=}", r"\stackrel{(a)}{=}", r"\xlongequal{展开}"]
MARGINS = [
    *[""] * 4,
    r" && \text{expand}",
    r" \quad (\text{展开})",
    r" \qquad (3.1)",
    r" \tag{2}",
    r" \quad \text{if } x > 0",
    r" \quad (a \ne 0)",
    r" \quad \text{for all } x",
    r" && \text{since } x + x = 2x",
]
ENVIRONMENTS = [
    r"\begin{aligned} %s \end{aligned}",
    r"\begin{align*} %s \end{align*}",
    r"\begin{equation}\begin{split} %s \end{split}\end{equation}",
    r"\begin{array}{rl} %s \end{array}",
    r"\begin{cases} %s \end{cases}",
    r"\left\{ \begin{aligned} %s \end{aligned} \right.",
    r"\left. \begin{aligned} %s \end{aligned} \right\}",
    r"\boxed{\begin{aligned} %s \end{aligned}}",
]
BETWEEN = [
    r", \quad ",
    r"; ",
    r" \qquad ",
    r" \quad \text{and} \quad ",
    r" \text{，所以} ",
    r" \text{ for } x > 0, \quad ",
    r" \quad \text{whereas} \quad ",
]
AROUND = ["%s", "%s.", r"\boxed{%s}", r"\left( %s \right)", r"\underline{%s}", r"\forall x: %s"]
PROSE = ["", "We have", "So", "于是", r"For $x > 0$,", "It vanishes at $a = 0$. Next,"]


def pick(draw, choices):
    return draw(st.sampled_from(choices))


def in_one_line(draw, lines):
    return "".join(f" {pick(draw, EQUALS)} " * bool(at) + line for at, line in enumerate(lines))


def in_rows(draw, lines):
    """The head in a row of its own or not, and a long line broken before its last term."""
    rows = [f"& {lines[0]}"] if draw(st.booleans()) else []
    for at, line in enumerate(lines[1:]):
        front, plus, back = line.rpartition(" + ")
        if plus and ")" not in back and draw(st.booleans()):
            line = front + pick(draw, [r" \\ &\quad + ", r" + \\ & "]) + back
        head = lines[0] * (not at and not rows)
        rows.append(f"{head} &{pick(draw, EQUALS)} {line}{pick(draw, MARGINS)}")
    return r" \\ ".join(rows)


def aligned(draw, chains):
    rows = r" \\ ".join(in_rows(draw, lines) for lines in chains)
    return f"$${pick(draw, ENVIRONMENTS) % rows}$$"


def side_by_side(draw, chains):
    first, *others = (in_one_line(draw, lines) for lines in chains)
    row = first + "".join(pick(draw, BETWEEN) + other for other in others)
    return f"$${pick(draw, AROUND) % row}$$"


def in_columns(draw, chains):
    gap = pick(draw, [" & ", " && "])
    rows = [[f"{a} &= {b}" for a, b, _ in chains], [f"&= {c}" for _, _, c in chains]]
    return "$$" + ENVIRONMENTS[0] % r" \\ ".join(gap.join(row) for row in rows) + "$$"


def continued(draw, chains):
    mark, between = pick(draw, ["$", "$$"]), pick(draw, ["", "and so\n\n", "即\n\n"])
    parts = [f"{mark}{a} = {b}{mark}\n\n{between}{mark}= {c}{mark}" for a, b, c in chains]
    return "\n\n".join(parts)


@st.composite
def pages(draw, planted, choices=CHAINS, givens=GIVEN, most=2):
    chosen = draw(st.lists(st.sampled_from(choices), min_size=1, max_size=most))
    chains = [list(lines) for lines, _ in chosen]
    if planted:
        at = draw(st.integers(0, len(chains) - 1))
        chains[at][draw(st.integers(0, 2))] += f" + {chosen[at][1]}"
    layout = pick(draw, [aligned, aligned, side_by_side, in_columns, continued])
    return f"{givens}\n\n{pick(draw, PROSE)}\n\n{layout(draw, chains)}\n\n$$1 + 1 = 2$$\n"


def verdicts(text):
    page = read_markdown(text)
    results = PageCheck(EXECUTOR, page).decide(pending_steps(page, read_steps(page)))
    return {result.verdict for result in results}


seeded = settings(max_examples=100, derandomize=True, deadline=None, database=None)


@seeded
@given(pages(planted=True))
def test_a_planted_false_relation_never_passes(text):
    assert verdicts(text) & {"refuted", "unchecked"}, text


@seeded
@given(pages(planted=False))
def test_a_true_page_is_proved_in_every_layout(text):
    assert verdicts(text) <= {"proved", "skipped"}, text


@pytest.mark.parametrize("name", WIDER_CHAINS)
@settings(seeded, max_examples=5)
@given(st.data())
def test_a_relation_that_is_planted_among_laws_or_optima_never_passes(name, data):
    more, *chain = WIDER_CHAINS[name]
    givens = f"{GIVEN}\n\n<!-- given: {more} -->"
    true, false = (data.draw(pages(planted, [chain], givens, 1)) for planted in (False, True))
    assert verdicts(true) <= {"proved", "skipped"}, true
    assert verdicts(false) & {"refuted", "unchecked"}, false


@pytest.mark.parametrize("between", BETWEEN)
def test_a_wrong_law_that_is_planted_beside_an_equation_never_passes(between):
    row = rf"a + a = 2a {between} 3V \sim \mathcal{{N}}(3a, %d)"
    text = f"{GIVEN}\n\n<!-- given: {NORMAL} -->\n\n$${row}$$\n"
    assert verdicts(text % 36) <= {"proved", "skipped"}
    assert verdicts(text % 12) & {"refuted", "unchecked"}
