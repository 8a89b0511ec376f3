import re
import subprocess
import sys

import nbformat
import pytest

from derivations.site.notebooks.notebook import Cell, Notebook
from derivations.site.notebooks.presentation import setup_cells
from tests.browser.hosting import ROOT
from tests.site.test_plugin import NOTES, build, make

CONFIG = f"""
site_name: Notes
markdown_extensions: [admonition, pymdownx.superfences]
hooks: ['{ROOT / "derivations/site/notebooks/hook.py"}']
plugins:
  - derivations
  - mkdocs-jupyter: {{include: [notebooks/*.md], execute: true, allow_errors: false, cache: false}}
"""
NOTEBOOK = """---
jupyter:
  kernelspec: {name: python3, display_name: Python 3, language: python}
---

# Halves

```python
print("half is", 1 / 2)
```
"""


def test_a_cell_is_run_and_one_that_raises_fails_the_build(tmp_path):
    files = {"mkdocs.yml": CONFIG, "docs/index.md": NOTES, "docs/notebooks/halves.md": NOTEBOOK}
    project = make(tmp_path, files)
    assert build(project).returncode == 0
    page = tmp_path / "site/notebooks/halves/index.html"
    assert "half is 0.5" in page.read_text("utf-8")
    project.write("docs/notebooks/halves.md", NOTEBOOK.replace("1 / 2", "1 / 0"))
    run = build(project)
    assert run.returncode != 0
    assert "notebooks/halves.md:9: this cell raised ZeroDivisionError" in run.stderr
    assert "half is 0.5" in page.read_text("utf-8")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_download_installs_the_project_or_says_how(language):
    notebook = Notebook("n.md", (Cell("markdown", "# Title", 1), Cell("code", "import numpy", 3)))

    def sources(repository):
        text = notebook.ipynb(lambda _: None, setup_cells(language, repository))
        return [cell.source for cell in nbformat.reads(text, as_version=4).cells]

    title, where, install, code = sources("https://example.org/me/book/")
    assert (title, code) == ("# Title", "import numpy") and "https://example.org/me/book/" in where
    assert '%pip install "derivations[notebooks] @ git+https://example.org/me/book"' in install
    assert 'pip install ".[notebooks]"' in sources("")[1]


def test_the_notebooks_need_nothing_of_the_sites_own_extra():
    pages = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/notebooks/*.md"))
    imports = set(re.findall(r"(?m)^from derivations\S* import (?:\([^)]*\)|.*)", pages))
    code = "\n".join([*imports, "import sys; print(*sys.modules)"])
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "derivations.chapters.showing" in loaded
    assert not {"mkdocs", "pytest", "jupytext", "bs4", "derivations.site"} & set(loaded)
