from dataclasses import replace

import pytest

from derivations.checker.evidence import StepResult
from derivations.gate.report import CheckedStep, PageReport
from derivations.gate.summaries import restatements_of
from derivations.site.pages.documents import load
from derivations.site.pages.writer import PageWriter
from derivations.site.typeset.typesetter import Typesetter
from tests.browser.hosting import CACHE


@pytest.fixture(scope="session")
def typesetter():
    setter = Typesetter(CACHE)
    yield setter
    setter.close()


@pytest.fixture(scope="session")
def writer_of(typesetter):
    """The writer of a page that is read, but not checked."""

    def write(text, language="en"):
        unchecked = load("page.md", "page/", text, PageReport("page.md"), ())
        page, steps = unchecked.page, unchecked.steps
        results = (StepResult(s.id, "page.md", 1, 1, s.latex, s.role, "unchecked") for s in steps)
        restated, _ = restatements_of(page, steps)
        report = PageReport("page.md", None, tuple(map(CheckedStep, results)), tuple(restated))
        document = replace(unchecked, report=report)
        return PageWriter(typesetter, language, "../", [], "page.md", document)

    return write


@pytest.fixture
def spoil():
    """Edits files until the test ends."""
    saved = {}

    def edit(project, pattern, old, new):
        for file in project.root.glob(pattern):
            saved.setdefault(file, file.read_bytes())
        project.edit(pattern, old, new)

    yield edit
    for file, content in saved.items():
        file.write_bytes(content)
