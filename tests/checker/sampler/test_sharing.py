"""What one trial leaves for the next saves time, and changes nothing."""

from dataclasses import replace

import pytest

from derivations.checker.sampler.search import points, sharing
from derivations.checker.sampler.search.degrees import is_affine
from derivations.checker.sampler.trial import sample
from derivations.checker.tree.nodes import free_symbols
from tests.support import claim

NAMES = [r"n \in \mathbb{N}", r"u, v \in \mathbb{R}^n", r"x, y, z \in \mathbb{R}"]
ON_A_CURVE = [*NAMES, r"e^x + x = y^2 + 3", r"\sum_{i=1}^n u_i = 1"]
CLAIMS = [
    (ON_A_CURVE, r"e^x - 3 = y^2 - x"),
    (ON_A_CURVE, r"z (e^x + x) = z y^2 + 3 z"),
    (ON_A_CURVE, r"z (e^x + x) = z y^2 + 3"),
    (ON_A_CURVE, r"\sum_{j=1}^n (u_j + v_j) = 1 + \sum_{k=1}^n v_k"),
    (ON_A_CURVE, r"\sum_{j=1}^n 2 u_j = n"),
    ([*NAMES, r"e^x + x = y^2 + 2"], r"e^x - 3 = y^2 - x"),
    ([*NAMES, r"x + y = 1", r"t \in [0, x]"], r"t + y \le 1"),
    ([*NAMES, r"x + y = 1"], r"y = 1 - x"),
    (ON_A_CURVE, r"(z + 1)^2 = z^2 + 2 z + 1"),
    (ON_A_CURVE, r"(z + 1)^2 = z^2 + 1"),
    ([*ON_A_CURVE, r"w \in \{0, 1\}", "w + w = 1"], r"z + z = 2 z"),
]


def test_a_trial_is_the_same_whatever_came_before_it(monkeypatch):
    searches, meet = [], points._meet
    monkeypatch.setattr(points, "_meet", lambda *given: searches.append(1) or meet(*given))

    def trials(cases):
        monkeypatch.setattr(sharing, "_kept", {})
        return [sample(claim(*case)) for case in cases]

    alone = [trials([case])[0] for case in CLAIMS]
    assert [at for at, trial in enumerate(alone) if trial.outcome != "holds"] == [2, 4, 5, 9, 10]
    unshared = len(searches)
    assert trials(CLAIMS) == alone
    assert len(searches) - unshared < unshared
    assert trials(CLAIMS[::-1]) == alone[::-1]


def test_a_trial_without_an_example_is_otherwise_the_same():
    whole, bare = (sample(claim(*CLAIMS[0]), example=wanted) for wanted in (True, False))
    assert whole.example and bare == replace(whole, example=None)


@pytest.mark.parametrize(
    ("affine", "curved"),
    [
        (r"e^x u^T v / y", r"e^x u^T u / y"),
        (r"\sum_{i=1}^n v_i^2 u_i", r"\sum_{i=1}^n v_i u_i^2"),
        (r"\nabla_u \|u - v\|^2", r"\nabla_u \|u - v\|^4"),
        (r"\nabla_v (u^T v)", r"\nabla_v ((u^T v)^2)"),
        (r"u / \|v\|", r"v / \|u\|"),
        (r"|x| u_1", r"x |u_1|"),
        (r"\left(\prod_{i=1}^n v_i\right) u", r"\left(\prod_{i=1}^n u_i\right) v"),
    ],
)
def test_slopes_are_reused_only_where_they_cannot_change(affine, curved):
    for latex, expected in ((affine, True), (curved, False)):
        side = claim(NAMES, f"{latex} = 0").statement.left
        unknowns = {(s.name, s.serial) for s in free_symbols(side) if s.name == "u"}
        assert is_affine(side, unknowns) is expected, latex
