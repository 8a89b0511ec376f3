import re
from xml.etree import ElementTree

import nbformat
import pytest
from playwright.sync_api import expect

SVG = "image/svg+xml"
NOTEBOOKS = ["diabetes", "longley", "breast-cancer", "wine", "iris", "digits"]


@pytest.mark.parametrize("folder", ["", "zh/"])
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_shows_its_plots_and_can_be_downloaded(visit, folder, name):
    page = visit(f"{folder}notebooks/{name}/")
    expect(page.locator("article :is(img, svg[role=img])").first).to_be_visible()
    with page.expect_download() as download:
        page.locator("article a[href$='.ipynb']").click()
    notebook = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(notebook)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    assert "derivations.chapters" in code
    plots = [
        out.data[SVG] for c in notebook.cells for out in c.get("outputs", ()) if SVG in out.data
    ]
    titles = [ElementTree.fromstring(plot).findtext("{*}text") for plot in plots]
    assert titles and titles == page.locator(".dv-outputs .dv-panel-title").all_inner_texts()


@pytest.mark.parametrize("folder", ["", "zh/"])
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_table_fits_a_phone_or_shows_that_it_scrolls(visit, folder, name):
    page = visit(f"{folder}notebooks/{name}/", width=375)
    tables = page.locator(".dv-table .md-typeset__scrollwrap")
    expect(tables.first).to_be_attached()
    for table in tables.all():
        table.scroll_into_view_if_needed()
        if table.evaluate("table => table.scrollWidth > table.clientWidth + 2"):
            expect(table).to_have_css("mask-image", re.compile("gradient"))


@pytest.mark.parametrize("width", [1280, 375])
def test_the_link_to_the_notebook_is_not_squeezed(visit, width):
    box = visit("notebooks/iris/", width=width).locator(".dv-download > a").first.bounding_box()
    assert box["width"] > box["height"]
