"""The book's derivations as a student meets them. The gate sees to it that they are proved."""

from functools import cache

from derivations.checker.stages import pages_and_steps
from derivations.practice.scratch import Scratch
from derivations.practice.tasks import derivation_of, runs_of
from tests.browser.hosting import ROOT


def scratches_of(text):
    """Each derivation of a page with its steps."""
    [page], steps = pages_and_steps((text, "page.md"), ())
    runs = runs_of(steps, {step.id for step in steps})
    return [(Scratch(page, (), derivation_of(page, steps, run)), run) for run in runs]


@cache
def chapter(name):
    return scratches_of((ROOT / "docs" / f"{name}.md").read_text("utf-8"))


def labelled(name, label):
    return next(scratch for scratch, run in chapter(name) if run[0].label == label)
