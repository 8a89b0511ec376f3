"""The six students, with a second feature: how many more lectures they missed than usual."""

from derivations.chapters.students import EXTRA_HOURS

EXTRA_ABSENCES = (-1, -2, -3, 3, 1, 2)
INPUTS = tuple(zip(EXTRA_HOURS, EXTRA_ABSENCES, strict=True))
