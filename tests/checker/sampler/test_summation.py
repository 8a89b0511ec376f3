"""Sums of floats where nothing traps an overflow, as in WebAssembly."""

import math

import pytest

from derivations.checker.sampler.numbers.summation import _added


def test_terms_that_overflowed_both_ways_are_too_large_and_no_crash():
    assert _added(lambda k: (-1.0) ** k, 1, 2) == (0.0, 2.0, 0.0)
    with pytest.raises(OverflowError):
        _added(lambda k: (-1) ** k * math.inf, 1, 2)
