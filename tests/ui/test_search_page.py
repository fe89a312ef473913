"""The page of a recorded search, in a browser."""

from browser import browser, page  # noqa: F401
from playwright.sync_api import expect

import emberplan

DEAR = """kind: rescue
map: |
  T..P
  T.P.
people: [{row: 0, col: 3, priority: 12345}]
"""


def opened(tab, folder, name, heuristics):
    record = emberplan.record_search(name, heuristics=heuristics)
    record.save(folder / "search.html")
    tab.goto((folder / "search.html").as_uri())
    return record


def test_it_steps_through_the_rows_of_the_table(page, tmp_path):  # noqa: F811
    record = opened(page, tmp_path, "sort-easy", ["misplaced"])
    for row in record.rows()[:3]:
        page.keyboard.press("ArrowRight")
        assert page.inner_text(".sum") == "g {g} + h {h} = f {f}".format(**row)
        assert page.inner_text("tbody tr td:last-child") == row["state"]
        cells = page.evaluate("viewer.panels[0].scene.stage.film.actors.map((truck) => truck.cells[0])")
        board = [line.split() for line in row["state"].split("/")]
        assert [board[down][across] for down, across in cells] == [str(n + 1) for n in range(len(cells))]
    page.keyboard.press("End")
    assert "a goal" in page.inner_text(".event")
    page.locator(".tree text").first.click(position={"x": 1, "y": 5})
    assert page.inner_text("output").startswith("Step 1 ")


def test_two_searches_shade_their_own_cells_and_names_stay_text(page, tmp_path):  # noqa: F811
    def blind(state):
        return 0

    blind.__name__ = "</script><b>"
    record = opened(page, tmp_path, "hill", ["terrain", blind])
    page.keyboard.press("End")
    shaded = [shade.get_attribute("d").count("M") for shade in page.locator(".stage .expanded").all()]
    assert shaded == [result.expanded + 1 for result in record.results]
    assert page.locator(".title h2").all_inner_texts() == ["terrain", "</script><b>"]
    assert page.locator(".lesson thead code").all_inner_texts() == ["terrain", "</script><b>"]


def test_it_teaches_on_the_page_and_a_phone_has_room_for_every_figure(page, tmp_path):  # noqa: F811
    page.set_viewport_size({"width": 320, "height": 700})
    (tmp_path / "a.yaml").write_text(DEAR)
    record = opened(page, tmp_path, tmp_path / "a.yaml", ["nearest", "tours"])
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    assert page.evaluate(
        """[...document.querySelectorAll(".rows td")].every((cell) => cell.scrollWidth <= cell.clientWidth)"""
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert "g is the distress so far" in page.inner_text(".lead")
    nearest, tours = page.locator(".about").all_inner_texts()
    assert "a whole turn of every truck" in nearest
    assert "one truck's move" in tours
    page.get_by_role("button", name="Why?").click()
    expect(page.get_by_text("The optimum is")).to_be_in_viewport()
    counts = page.locator(".lesson tr", has_text="Nodes expanded").locator("td").all_inner_texts()
    assert counts == [f"{result.expanded:,}" for result in record.results]
