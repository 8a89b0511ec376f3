import nbformat
import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("folder", ["", "zh/"])
@pytest.mark.parametrize("name", ["diabetes", "longley", "breast-cancer", "wine"])
def test_a_notebook_shows_its_plots_and_can_be_downloaded(visit, folder, name):
    page = visit(f"{folder}notebooks/{name}/")
    expect(page.locator("article :is(img, svg[role=img])").first).to_be_visible()
    with page.expect_download() as download:
        page.locator("article a[href$='.ipynb']").click()
    notebook = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(notebook)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    assert "derivations.chapters" in code
