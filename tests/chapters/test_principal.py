"""The fit that the chapter on PCA derives, and the numbers that its prose gives."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

from derivations.chapters.pca.marks import BOTH_TESTS
from derivations.chapters.pca.principal import fit


@pytest.mark.parametrize(("m", "n", "k"), [(40, 5, 2), (40, 5, 5), (4, 7, 3)])
def test_it_agrees_with_scikit_learn(m, n, k):
    random = np.random.default_rng(0)
    inputs = random.normal(size=(m, n)) @ random.normal(size=(n, n)) + 10
    ours, theirs = fit(inputs, k), PCA(k, svd_solver="full").fit(inputs)
    assert ours.components(inputs) == pytest.approx(theirs.transform(inputs))
    assert ours.variances * m / (m - 1) == pytest.approx(theirs.explained_variance_)
    rebuilt = theirs.inverse_transform(theirs.transform(inputs))
    assert ours.rebuild(ours.components(inputs)) == pytest.approx(rebuilt)


def test_the_students_have_the_singular_values_that_the_page_gives():
    assert np.sqrt(3 * fit(BOTH_TESTS, 2).variances) == pytest.approx([5, np.sqrt(3)])


@pytest.mark.parametrize("k", [0, -1, 3])
def test_a_number_of_directions_out_of_range_is_refused(k):
    with pytest.raises(ValueError, match="from 1 to 2"):
        fit(BOTH_TESTS, k)
