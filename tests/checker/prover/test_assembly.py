"""The kernel's own sums, products and powers are SymPy's, argument for argument."""

from functools import cmp_to_key
from random import Random

from sympy import Add, Basic, Mul, Rational, S, oo

from derivations.checker.prover.kernel.assembly import minus, over, plus, raised, rank, times
from derivations.checker.prover.kernel.atoms import INDEX, Atom

NUMBERS = [Rational(*ratio) for ratio in [(0, 1), (1, 1), (-1, 1), (1, 2), (2, 1), (-3, 4), (7, 1)]]


def random_terms(random, count):
    atoms = [Atom(INDEX, None, (), ()) for _ in range(4)]
    terms = [*atoms, *NUMBERS, atoms[0] ** S.Half, atoms[0] ** Rational(-3, 2)]
    while len(terms) < count:
        parts = random.choices(terms[: random.choice((13, 30, count))], k=random.randint(2, 3))
        power = parts[0] ** random.choice((-2, -1, 2)) if parts[0] != 0 else S.One
        terms.append(random.choice((Add(*parts), Mul(*parts), power)))
    return terms


def test_terms_are_built_as_sympy_builds_them():
    for seed in range(8):
        random = Random(seed)
        terms = random_terms(random, 80)
        for _ in range(250):
            first, second, *_ = parts = random.choices(terms, k=random.randint(2, 4))
            assert plus(*parts) == Add(*parts)
            assert times(*parts) == Mul(*parts)
            assert minus(first, second) == first - second
            if second != 0:
                assert over(times(first, second), second) == Mul(first * second, 1 / second)
                assert raised(second, k := random.randint(-2, 3)) == second**k


def test_terms_sort_as_in_sympy():
    terms = random_terms(Random(0), 200)
    assert sorted(terms, key=rank) == sorted(terms, key=cmp_to_key(Basic.compare))


def test_infinity_is_left_to_sympy():
    atom = Atom(INDEX, None, (), ())
    assert plus(oo, atom, -oo) is S.NaN
    assert plus(oo * atom, -oo * atom) is S.NaN
    assert times(oo, S.Zero) is S.NaN
    assert times(-oo, atom, S(2)) == -oo * atom
