"""The rounded iterates in the Newton chapter's table, which no tick covers."""

import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from derivations.chapters.fitting.design import with_ones
from derivations.chapters.fitting.loops import iterate
from derivations.chapters.newton.numeric import newton_step
from derivations.chapters.students import EXTRA_HOURS, PASSED

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["newton.md", "newton.zh.md"])
def test_the_table_holds_the_six_students_iterates(page):
    text = (DOCS / page).read_text("utf-8").replace(" ", "")
    rows = re.findall(r"^\|\d\|([\d.]+)\|([\d.]+)\|$", text, re.MULTILINE)
    step = partial(newton_step, with_ones(np.array(EXTRA_HOURS)), np.array(PASSED))
    slopes = iterate(step, np.zeros(2), 3)[:, 1]
    assert [(float(slope), float(distance)) for slope, distance in rows] == [
        (round(slope, 9), float(f"{np.log(2) - slope:.0e}")) for slope in slopes
    ]
