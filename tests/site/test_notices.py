from derivations.site.building.notices import notices
from derivations.site.typeset.packages import node_modules
from tests.browser.hosting import CACHE


def test_the_notices_name_what_the_site_ships_and_nothing_else(tmp_path):
    modules = node_modules(CACHE)
    plain = notices(tmp_path, modules).decode("utf-8-sig")
    assert "Apache License" in plain and "GUST Font License" in plain
    assert "d3-shape" not in plain and "Material" not in plain
    (tmp_path / "assets/figures").mkdir(parents=True)
    (tmp_path / "assets/figures/d3.js").touch()
    drawn = notices(tmp_path, modules).decode("utf-8-sig")
    assert (modules / "d3-shape/LICENSE").read_text("utf-8").strip() in drawn
