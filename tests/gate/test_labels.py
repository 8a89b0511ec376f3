"""A function may declare the labels that it checks."""

import pytest

IMPORT = "from derivations.gate.labels import checks\n\n\n"


def declare(project, labels):
    new = f"{IMPORT}@checks({labels})\ndef square_of_a_sum("
    project.edit("book/bowl/[sn]*.py", "def square_slip(", new)


def test_a_function_that_declares_its_label_has_any_name(project):
    declare(project, '"square-slip"')
    assert project.complaints() == ""
    project.edit("book/bowl/numeric.py", "(z + 1) ** 2", "(z + 2) ** 2")
    assert "`square_of_a_sum` in numeric.py" in project.complaints()


@pytest.mark.parametrize(
    ("labels", "complaint"),
    [
        ('"square-slip", "gone"', "`square_of_a_sum` checks gone, which is no derivation"),
        ('"square-slip", "cost-gradient"', "`cost_gradient` checks cost-gradient already"),
        ('"square" + "-slip"', "write each label as a string"),
    ],
)
def test_a_wrong_declaration_is_named(project, labels, complaint):
    declare(project, labels)
    assert complaint in project.complaints()
