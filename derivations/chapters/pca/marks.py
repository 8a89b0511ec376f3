"""The three students sit a second test. Both tests have the same mean."""

from derivations.chapters.students import MARKS

MEAN_MARK = 5
BOTH_TESTS = tuple(zip(MARKS, (3, 8, 4), strict=True))
CENTRED_MARKS = tuple((first - MEAN_MARK, second - MEAN_MARK) for first, second in BOTH_TESTS)
FOURTH_STUDENT = (9, 5)
