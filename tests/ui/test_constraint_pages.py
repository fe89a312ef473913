"""Constraints in the editor, the player and the page of a search, in Chromium."""

from pathlib import Path

from browser import point
from playwright.sync_api import expect

import emberplan

FILE = """kind: rescue
map: |
  T..P
  T.P.
constraints:
  - {first: [0, 3], then: [1, 2]}  # the child
  - {closed: [0, 1], from: 2, to: 3}  # a fallen tree
  - {at_most: 1, in: [[1, 1], [0, 2]]}
  - {seats: 1}
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def shown(page):
    """Whether the cell is hatched, whether the arrow is there, and the loads."""
    return page.evaluate("""() => [
        ...[".stage .zone.closed .inside", ".stage .order"].map((name) => document.querySelector(name))
            .map((it) => it.getBBox().width > 0 && !it.closest(".over")),
        [...document.querySelectorAll(".stage .truck .note")].map((note) => note.textContent).sort()]""")


def test_the_editor_keeps_draws_and_honours_them(editor):
    Path("four.yaml").write_text(FILE)
    best, page = emberplan.solve("four.yaml"), editor("four.yaml")
    expect(page.locator(".stage .zone")).to_have_count(2)
    page.get_by_role("radio", name="Erase").check()
    page.mouse.click(*point(page, 1, 2))
    expect(page.locator("#constraints-fault")).to_contain_text("(1, 2), where there is nobody")
    press(page, "Save to four.yaml")
    expect(page.locator("#file-notice")).to_contain_text("nobody")
    assert Path("four.yaml").read_text() == FILE

    press(page, "Remove constraint 1")
    expect(page.locator("#constraints-fault")).to_be_empty()
    press(page, "Save to four.yaml")
    expect(page.locator("#file-notice")).to_contain_text("Saved")
    assert Path("four.yaml").read_text().splitlines()[3:] == [
        "  T...",
        "constraints:",
        *FILE.splitlines()[6:],
    ]

    press(page, "Undo")
    press(page, "Undo")
    press(page, "A*")
    expect(page.locator("#controls output")).to_have_text(f"Turn 0 of {best.length}")
    first, then = (person["pickup_turn"] for person in best.people)
    for turn in range(then + 1):
        assert shown(page) == [2 <= turn <= 3, turn < first, [f"{int(turn >= at)}/1" for at in (then, first)]]
        page.keyboard.press("ArrowRight")


def test_a_search_shows_the_turn_and_the_loads_of_each_state(page, tmp_path):
    (tmp_path / "four.yaml").write_text(FILE)
    emberplan.record_search(tmp_path / "four.yaml").save(tmp_path / "search.html")
    page.goto((tmp_path / "search.html").as_uri())
    seen = []
    for _ in range(200):
        page.keyboard.press("ArrowRight")
        seen.append(shown(page))
        if "a goal" in page.inner_text(".event"):
            break
    assert seen[0] == [False, True, ["0/1", "0/1"]]
    assert [True, True, ["0/1", "0/1"]] in seen
    assert [False, False, ["1/1", "1/1"]] in seen
