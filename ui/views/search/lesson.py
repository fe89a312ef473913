"""Why a recorded search took the work that it did. A sentence is said only where its figures hold."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from ....core.results import PROVED_BEST, PROVED_IMPOSSIBLE, Status
from ....core.searches import SearchRecord
from ..text import counted, printable
from . import glossary
from .figures import Figures, Rank, figures_of


class Lesson:
    def __init__(self, record: SearchRecord) -> None:
        self._scenario, self._runs = record.scenario, figures_of(record)
        self._best = self._runs[0].best
        self.has_losses = any(
            run.result.lost or any(node.worth.f_lost for node in run.log.nodes) for run in record.runs
        )
        statuses = {result.status for result in record.results}
        self._is_proved = bool(statuses & PROVED_BEST)
        self._target = "the optimum" if self._is_proved else "the best cost found"
        self._within = " within the horizon" * (Status.OPTIMAL_WITHIN_HORIZON in statuses)

    def to_dict(self) -> dict[str, Any]:
        return {
            "rule": glossary.rule(self._scenario, self.has_losses),
            "verdict": self._verdict(),
            "why": [*self._principle(), *self._comparison()],
            "stories": list(map(self._story, self._runs)),
            "figures": self._table(),
            "terms": glossary.terms(self._scenario, self.has_losses),
        }

    def _verdict(self) -> str:
        def effort(one: Figures) -> str:
            ending = "" if one.has_ended else " (unfinished)"
            return f"{counted(one.expanded, 'node')} with {_name(one)}{ending}"

        return f"A* expanded {', and '.join(map(effort, self._runs))}."

    def _principle(self) -> Iterator[str]:
        if self._best is not None:
            cost = self._shown(self._best)
            yield (
                f"The optimum{self._within} is {cost}. "
                if self._is_proved
                else f"The best cost found is {cost}, and nothing here proves it the optimum. "
            ) + (
                "A* cannot stop while an open node has f below that, since the node might lead to a better "
                "plan. The nearer h comes to the true remaining cost, the fewer nodes look that good."
            )
        elif not any(one.run.result.status in PROVED_IMPOSSIBLE for one in self._runs):
            yield "No search reached a goal, so there is no optimum to hold h and f against."
        elif not any(one.ranks for one in self._runs):
            yield "That there is no plan was plain before any node was expanded."
        else:
            yield (
                "There is no goal to stop at, so A* ends only when no node is open. The order does not help: "
                "a heuristic saves work here only by ruling nodes out."
            )

    def _comparison(self) -> Iterator[str]:
        if len(self._runs) < 2 and self._runs[0].ranks:
            yield "A second heuristic beside this one would show which saves work, and where."
        if len(self._runs) < 2 or not all(one.ranks for one in self._runs):
            return
        few, many = sorted(self._runs, key=lambda one: one.expanded)
        if not (few.is_whole and many.is_whole):
            steps = min(len(few.ranks), len(many.ranks))
            reached = (f"{self._shown(max(one.ranks[:steps]))} with {_name(one)}" for one in self._runs)
            yield (
                f"A search is unfinished or its record cut, so compare their first {counted(steps, 'step')}: "
                f"f reached {' and '.join(reached)}. A* takes no goal until f has risen to that goal's cost."
            )
        elif few.expanded == many.expanded:
            yield "Both expanded as many nodes, so neither heuristic saved work over the other here."
        elif self._best is not None:
            yield " ".join(self._cause(few, many))
        if few.run.log.is_by_truck != many.run.log.is_by_truck:
            moves, turns = (few, many) if few.run.log.is_by_truck else (many, few)
            whole = sum(not state.moved for state in moves.states)
            yield (
                f"The counts are not like for like. A step is one truck's move with {_name(moves)}, and a "
                f"whole turn with {_name(turns)}, which can have many more children. Of the "
                f"{len(moves.ranks):,} nodes recorded for {_name(moves)}, {whole:,} began a turn."
            )

    def _cause(self, few: Figures, many: Figures) -> Iterator[str]:
        gaps = [theirs - ours for ours, theirs in zip(few.split, many.split, strict=True)]
        chief = gaps.index(max(gaps))
        place = ("below", "equal to", "above")[chief]
        yield (
            f"{_name(few)} saved most on nodes with f {place} {self._target}: "
            f"it expanded {few.split[chief]:,}, and {_name(many)} {many.split[chief]:,}."
        )
        if few.overestimates:
            yield "That is no fair win: an h that is too high can skip nodes that a proof needs."
        elif chief == 2:
            yield f"An admissible heuristic expands none of those: {_name(many)} was led astray."
        elif chief == 1:
            yield from self._ties(few, many)
        elif few.run.log.is_by_truck == many.run.log.is_by_truck and not many.repeats:
            yield "Its h lifts more nodes to that mark or above, where A* may leave them unexpanded."
        ours, theirs = few.ranks[0], many.ranks[0]
        starts = f"{self._shown(ours)} against {self._shown(theirs)}"
        if ours > theirs and chief == 0 and not few.overestimates:
            yield f"Its h is the higher from the start: {starts}."
        elif ours < theirs and not many.overestimates:
            yield f"It won though its first h is the lower, {starts}: one estimate decides little."

    def _ties(self, few: Figures, many: Figures) -> Iterator[str]:
        yield "f cannot tell such nodes from the goal, so the rule for ties decides."
        if self._scenario.kind != "rescue":
            return
        tied = (state for state, rank in zip(many.states, many.ranks, strict=True) if rank == self._best)
        if done := sum(not state.waiting for state in tied):
            yield f"In {done:,} of those {many.split[1]:,} nobody waits, so driving adds no distress."
        if few.run.log.estimates_turns and not many.run.log.estimates_turns:
            yield (
                f"Ties go to fewer turns. {_name(few)} estimates the turns to come, and so sees which nodes "
                f"are near the end. {_name(many)} does not, so A* tries its ties turn by turn, in every "
                "direction."
            )

    def _story(self, one: Figures) -> str:
        return f"{_name(one)}: {' '.join((*self._estimates(one), *self._rise(one), *self._ending(one)))}"

    def _estimates(self, one: Figures) -> Iterator[str]:
        start, best = one.start, self._best
        if start is None:
            return
        against = ""
        if best is not None:
            against = (
                f", {'below' if start < best else 'above' if start > best else 'exactly'} {self._target}"
            )
            if start.lost == best.lost and 0 < start.cost < best.cost:
                against = f", or {min(99, round(100 * start.cost / best.cost))}% of {self._target}"
        yield f"h at the start is {self._shown(start)}{against}."
        if one.overestimates:
            yield "It is not admissible: with one that is, A* takes no node with f above a known plan's cost."
        if one.found and best and one.found > best:
            yield f"It missed the best plan, and ended on {self._shown(one.found)}."

    def _rise(self, one: Figures) -> Iterator[str]:
        if not one.ranks:
            return
        first, top, count = one.ranks[0], max(one.ranks), counted(len(one.ranks), "step")
        if top > first:
            step = one.ranks.index(top) + 1
            yield f"Over {count}, f rose to {self._shown(top)}, which it reached on step {step:,}."
        else:
            yield f"Over {count}, f never rose."
        if one.falls:
            yield (
                f"f fell on {counted(one.falls, 'step')}, so h is not consistent: from a node to its "
                "child, it can drop by more than g grows."
            )
        if one.repeats:
            yield f"{counted(one.repeats, 'step')} expanded a state again, as a better way to it was found."
        if one.run.log.goal and len(one.run.log.path_to(one.run.log.goal.head[0])) == len(one.ranks) + 1:
            yield "A* went straight to the goal: every node that it expanded is on the plan."

    def _ending(self, one: Figures) -> Iterator[str]:
        result, log = one.run.result, one.run.log
        if not one.has_ended:
            yield f"The search ended with no answer: {printable(result.reason or 'it was stopped')}."
            if result.cost is not None:
                yield "Its plan comes from a simpler method, whose work is in the count."
        elif one.found is None:
            horizon = " within the horizon" * (result.status is Status.INFEASIBLE_WITHIN_HORIZON)
            yield f"There is no plan{horizon}."
        elif not one.expanded:
            yield "The start is a goal already."
        if log.is_truncated:
            yield "The record was cut there, so only the count of nodes expanded covers the whole search."
            if self._scenario.kind == "route" and not one.run.is_own:
                yield "That count may be of a quicker form of A*, which takes cells in batches."

    def _table(self) -> list[list[str]]:
        def row(label: str, of: Callable[[Figures], Rank | int | None]) -> list[str]:
            values = map(of, self._runs)
            return [
                label,
                *(f"{x:,}" if isinstance(x, int) else self._shown(x) if x else "none" for x in values),
            ]

        is_cut = any(len(one.ranks) != one.expanded for one in self._runs)
        rows = [
            ["", *map(_name, self._runs)],
            row("h at the start", lambda one: one.start),
            row("Cost of A*'s plan", lambda one: one.found),
            row("Nodes expanded", lambda one: one.expanded),
        ]
        if is_cut:
            rows.append(row("of which recorded", lambda one: len(one.ranks)))
        if self._best is not None:
            labels = (f"with f below {self._target}", "with f equal to it", "with f above it")
            splits = zip(*(one.split for one in self._runs), strict=True)
            rows += (
                [label, *(f"{n:,}" for n in counts)] for label, counts in zip(labels, splits, strict=True)
            )
        return [*rows, row("Nodes opened" + " in the record" * is_cut, lambda one: len(one.run.log.nodes))]

    def _shown(self, rank: Rank) -> str:
        cost = "∞" if rank.cost == math.inf else f"{rank.cost:,.3f}".rstrip("0").rstrip(".")
        return f"(lost {rank.lost}, distress {cost})" if self.has_losses else cost


def _name(one: Figures) -> str:
    """Between tabs, which no printable text holds, so that the page can set it apart from the prose."""
    return f"\t{printable(one.run.heuristic)}\t"
