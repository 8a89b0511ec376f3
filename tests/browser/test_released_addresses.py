"""A link to the first release still leads somewhere."""

import pytest

from tests.release.addresses import lost, released


@pytest.mark.parametrize("released_address", released())
def test_an_address_and_its_anchors_are_kept(site, released_address):
    assert lost(site, released_address) == []
