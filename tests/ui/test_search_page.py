"""The page of a recorded search, in a browser."""

from browser import browser, page  # noqa: F401

import emberplan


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
