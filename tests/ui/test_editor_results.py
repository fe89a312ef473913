"""Solving in the editor: what its results say, and that they outlast edits and failed requests."""

import re
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

import emberplan
from emberplan.core.budget import Progress
from emberplan.core.claims import Claim, Outcome
from emberplan.kinds import KINDS
from emberplan.ui.editor.server import create_app
from emberplan.ui.editor.work import Desk

expect.set_options(timeout=30_000)

POLLS = "**/api/work/*?seen=*"
REQUEST = {"task": "native", "draft": {"kind": "rescue", "map": ["T.P"]}, "time_limit": 30, "seed": 0}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_map(page, text):
    page.locator("#upload").set_input_files({"name": "map.txt", "mimeType": "", "buffer": text.encode()})
    expect(page.locator("#columns")).to_have_value(str(len(text.split()[0])))


def test_results_outlast_editing_failed_polls_and_undo(editor):
    page = editor("assignment")
    solve_button = page.locator("#native").bounding_box()
    page.route(POLLS, lambda route: route.abort(), times=1)
    page.route(POLLS, lambda route: route.fulfill(status=502, body="<html>"), times=1)
    press(page, "A*")
    position = page.locator("#controls output")
    expect(position).to_have_text("Turn 0 of 17")
    assert page.locator("#native").bounding_box() == solve_button
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("Escape")
    expect(position).to_be_hidden()
    expect(page.locator("#facts")).to_contain_text("11.0667")
    press(page, "Clear")
    expect(page.locator("#result")).to_be_hidden()
    press(page, "Undo")
    press(page, "Show the plan")
    expect(position).to_be_visible()
    expect(page.locator(".meter")).to_have_count(2)


def test_a_lost_server_is_named_and_a_new_ones_work_is_not_taken(editor):
    page, restarted = editor(), create_app(None, Desk()).test_client()
    page.route(POLLS, lambda route: route.abort())
    press(page, "A*")
    expect(page.locator("#progress")).to_contain_text("server does not answer")
    restarted.post("/api/work", json=REQUEST)

    def answer_as_restarted(route):
        reply = restarted.get(route.request.url[route.request.url.index("/api/") :])
        route.fulfill(status=reply.status_code, json=reply.json)

    page.route(POLLS, answer_as_restarted)
    expect(page.locator("#solve-notice")).to_contain_text("server was restarted")
    expect(page.locator("#result")).to_be_hidden()


def test_the_horizons_of_a_larger_map_and_a_long_list_of_cut_off_people(editor):
    page = editor()
    slider, words = page.get_by_role("slider", name="Horizon"), page.locator("#trade-off-text")
    for text in ("TP", "T......P"):
        open_map(page, text)
        press(page, "Horizons")
        length = emberplan.solve({"kind": "rescue", "map": [text]}).length
        expect(words).to_contain_text(f"Within {length} turns: distress")
        expect(page.locator("#reason")).to_be_hidden()
    place = slider.bounding_box()
    slider.fill(str(length - 1))
    expect(page.locator("#reason")).to_contain_text(f"Impossible within {length - 1} turns")
    assert slider.bounding_box() == place

    open_map(page, "TF" + "P" * 15)
    press(page, "A*")
    expect(page.locator("#stage .mark.fault")).to_have_count(15)
    press(page, "Clear")
    expect(page.locator("#stage .mark.fault")).to_have_count(0)
    press(page, "Undo")
    expect(page.locator("#reason")).to_contain_text("Impossible: no truck can reach the people")
    expect(page.locator("#stage .mark.fault")).to_have_count(15)


def test_a_horizon_without_a_proof_is_not_called_impossible(editor, stand_in):
    stand_in()
    real = KINDS["rescue"].planning.methods[0].solve

    def tiring(problem, options, budget):
        if options.horizon is None:
            return real(problem, options, budget)
        return Claim(Outcome.UNKNOWN, reason="it tired")

    stand_in(native=tiring)
    page = editor("assignment")
    press(page, "Horizons")
    page.get_by_role("slider", name="Horizon").fill("16")
    expect(page.locator("#trade-off-text")).to_contain_text("Within 16 turns: not known")
    expect(page.locator("#reason")).to_have_text("Stopped with no plan: it tired.")


def test_each_horizon_has_reasons_of_its_own(editor):
    page = editor("leave-behind")
    press(page, "Horizons")
    slider = page.get_by_role("slider", name="Horizon")
    expect(page.locator("#trade-off")).to_be_visible()
    for horizon in range(1, int(slider.get_attribute("max")) + 1):
        slider.fill(str(horizon))
        named = re.findall(r"horizon of (\d+)", page.locator("main").inner_text())
        assert set(map(int, named)) <= {horizon}
        if horizon == 2:
            for person in emberplan.solve("leave-behind", horizon=2).people:
                expect(page.locator("#meters")).to_contain_text(person["reason"])


def test_no_run_that_is_cut_short_loses_the_best_plan(editor, stand_in):
    original = KINDS["rescue"]
    stand_in()
    real = KINDS["rescue"].planning.methods[0].solve

    def until_cancelled(finds_plan):
        def solve(problem, options, budget):
            claim = real(problem, options, budget)
            while not budget.stop_reason:
                budget.report(Progress("pondering"))
                time.sleep(0.01)
            time.sleep(0.3)  # a real solver takes a while to stop
            return Claim(Outcome.FEASIBLE, plan=claim.plan) if finds_plan else Claim(Outcome.UNKNOWN)

        return solve

    def begin(name):
        press(page, name)
        expect(page.locator("#progress")).to_contain_text("pondering")

    stand_in(native=until_cancelled(True), cpsat=until_cancelled(False))
    page = editor("assignment")
    outcome, notice = page.locator("#outcome"), page.locator("#solve-notice")
    begin("A*")
    stood_in, KINDS["rescue"] = KINDS["rescue"], original  # a stand-in keeps no record
    press(page, "Watch A*")
    expect(page.locator("#search-viewer")).to_be_visible()
    KINDS["rescue"] = stood_in
    press(page, "Close")
    expect(outcome).to_have_text("A*: distress 11.0667 in 17 turns.")
    expect(notice).to_be_empty()

    page.check("#exit-top")  # another draft, with no result yet
    begin("A*")
    begin("CP-SAT")
    press(page, "Cancel")
    expect(notice).to_contain_text("earlier result stays")
    expect(outcome).to_contain_text("A*: distress")

    stand_in(native=real)
    press(page, "A*")
    expect(outcome).to_contain_text("proved best")
    stand_in(native=until_cancelled(True))
    for name in ("A*", "CP-SAT", "Horizons"):
        begin(name)
        press(page, "Cancel")
        expect(notice).to_contain_text("earlier result stays")
        expect(outcome).to_contain_text("proved best")


def test_a_simpler_heuristic_stands_in_for_a_crowd(editor):
    page = editor()
    open_map(page, "T" + "P" * 70)
    page.fill("#time-limit", "2")
    press(page, "Watch A*")
    expect(page.locator("#search-viewer")).to_contain_text(re.compile("nearest stands in", re.I))


def test_a_cross_check_of_three_ccvs_leads_with_the_proof(editor):
    Path("three.yaml").write_text("kind: parking\nsize: 3\n")
    page = editor("three.yaml")
    press(page, "Cross-check")
    expect(page.get_by_role("radio", name="CP-SAT: no plan exists")).to_be_checked()
    expect(page.locator("#facts")).to_contain_text("infeasible (proved to have no plan)")
    page.get_by_role("radio", name="min-conflicts: found no plan").check()
    expect(page.locator("#reason")).to_contain_text("Stopped with no plan")


def test_a_disagreement_and_an_error(editor, stand_in):
    def crashing(problem, options, budget):
        raise RuntimeError("<b>out of order</b>")

    Path("line.txt").write_text("T.P")
    stand_in(native=lambda problem, options, budget: Claim(Outcome.INFEASIBLE))
    page = editor("line.txt")
    press(page, "Cross-check")
    expect(page.locator("#verdict")).to_contain_text(
        "⚠ Verdict: disagree; a-star claims that there is no plan"
    )
    page.get_by_role("radio", name="A*: ").check()
    expect(page.locator("#reason")).to_contain_text("Claims that there is no plan")
    expect(page.locator("#facts")).not_to_contain_text("proved")
    expect(page.locator("#show-plan")).to_be_disabled()
    page.get_by_role("radio", name="CP-SAT without presolve").check()
    expect(page.locator("#controls output")).to_have_text("Turn 0 of 5")

    stand_in(native=crashing)
    press(page, "Cross-check")
    expect(page.locator("#verdict")).to_contain_text("⚠ Verdict: error")
    expect(page.locator("#verdict")).to_contain_text("<b>out of order</b>")
    press(page, "A*")
    expect(page.locator("#solve-notice")).to_contain_text("A fault in the program, not in the scenario")
    expect(page.locator("#verdict")).to_be_visible()  # a failed run takes no earlier result with it


@pytest.mark.parametrize(("name", "second"), [("assignment", "nearest"), ("sort-easy", "zero")])
def test_watching_two_heuristics(editor, name, second):
    page = editor(name)
    press(page, "Watch A*")
    expect(page.locator("#search .panel")).to_have_count(1)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#search .event")).to_contain_text("Step 1 expands #0")
    page.get_by_label("Second heuristic").select_option(second)
    expanded = emberplan.record_search(name, heuristics=[second]).results[0].expanded
    expect(page.locator("#search .title").nth(1)).to_contain_text(f"{second}{expanded:,} nodes expanded")
    page.keyboard.press("Escape")
    expect(page.locator("#search")).to_be_hidden()


@pytest.mark.parametrize(
    "heuristics", [["cmd:true"], ["mine.py:h"], ["prices"], [], ["zero"] * 3, [["zero"]]]
)
def test_only_built_in_heuristics_can_be_watched(heuristics):
    request = REQUEST | {"task": "search", "heuristics": heuristics}
    reply = create_app(None, Desk()).test_client().post("/api/work", json=request)
    assert reply.status_code == 422
    assert reply.json["error"].endswith("tours, nearest, zero")
