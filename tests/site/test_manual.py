"""The manual's own site, from an empty folder to its branch in a repository beside it."""

import re
import subprocess

import pytest

from tests.browser.hosting import ROOT
from tests.site.serving import verdicts
from tests.site.test_plugin import MKDOCS, make


@pytest.mark.parametrize("page", ["site.md", "site.zh.md"])
def test_it_is_published_only_while_its_steps_hold(tmp_path, page):
    manual = (ROOT / "docs/manual" / page).read_text("utf-8")
    files = dict(re.findall(r'```\w+ title="(.*?)"\n(.*?)```', manual, re.DOTALL))
    project = make(tmp_path / "notes", files)

    def run(*command):
        return subprocess.run(command, cwd=project.root, capture_output=True, encoding="utf-8")

    def published():
        return run("git", "-C", "../origin", "show", "gh-pages:squares/index.html").stdout

    for command in (
        "init --bare ../origin",
        "init",
        "remote add origin ../origin",
        "config user.name Test",
        "config user.email test@example.org",
        "add docs mkdocs.yml",
        "commit -m Begin",
    ):
        assert run("git", *command.split()).returncode == 0
    assert (deploy := run(*MKDOCS, "gh-deploy", "--strict")).returncode == 0, deploy.stderr
    assert verdicts(first := published()) == {"square-1": "proved", "square-2": "proved"}
    project.edit("docs/squares.md", "+ 2x", "- 2x")
    refused = run(*MKDOCS, "gh-deploy")
    assert refused.returncode and published() == first
    assert all(row in refused.stderr for row in ("squares.md:9: ", "read as:", "with:", "hint:"))
