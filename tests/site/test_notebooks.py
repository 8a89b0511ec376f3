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
