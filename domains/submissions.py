"""Somebody's answer to a scenario: what reading one takes, whatever the kind."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from ..core.errors import ScenarioError
from .statements import Stated, Vocabulary

ProblemT = TypeVar("ProblemT")
PlanT = TypeVar("PlanT")

MAX_LINES = 200_000
_LONGEST_SENTENCE = 500

_COMMENT = re.compile(r"#(?!\d).*|//.*")
_JSON_OBJECT = re.compile(r"""\s*\{\s*["'}]""")
_OUR_STATUS = re.compile(r"status: +(\w+) \(")
_NO_PLAN = re.compile(
    r"((answer|result|plan|status) ?: *)?(there is |there's )?"
    r"(no[ _-]((legal|valid|feasible|possible) )?(plan|solution)( (exists?|found|(is )?possible))?"
    r"|impossible|unsolvable|infeasible|none)( *[.!:,(].*)?"
)
# The same within a sentence, but neither denied nor narrowed as in "there is no plan shorter than mine".
_NO_PLAN_IN_PROSE = re.compile(
    r"(?!.*(\bnot|n.t) (think|believe|sure|true))(.*\b)?"
    r"(no ((legal|valid|feasible|possible) )?(plan|solution)s?( (exists?|(is )?possible))?"
    r"|(map|problem|scenario|puzzle|this|it)( is|.s) (impossible|unsolvable|infeasible|not solvable)"
    r"|(cannot|can.t|can not) be solved)"
    r"( *[.!:;,(].*| (because|since|as|here|at all|due to|(for|to|on) th(is|e))\b.*)?"
)
_NO_ANSWER = "this is the output of a solver that stopped with no plan and no proof"


class Line(NamedTuple):
    number: int
    text: str  # in lower case, without its comment

    def error(self, message: str) -> ScenarioError:
        return ScenarioError(f"line {self.number}: {message}")


@dataclass(frozen=True)
class Submission(Generic[PlanT]):
    plan: PlanT | None  # None says that no plan exists
    cost: Stated | None = None
    length: Stated | None = None


@dataclass(frozen=True, kw_only=True)
class PlanReader(Generic[ProblemT, PlanT]):
    """A kind's part in reading answers.

    Both functions take the origin of coordinates last: 0, 1, or None to infer it. They raise ScenarioError
    for what cannot be read, and IllegalPlanError for a broken rule that the plan's type cannot express.
    """

    vocabulary: Vocabulary
    from_lines: Callable[[ProblemT, Sequence[Line], int | None], PlanT]  # statements are already taken out
    from_json: Callable[[ProblemT, object, int | None], PlanT]  # the value of the key `plan`
    # Why a stated cost may differ from the true score of a legal plan.
    hint_at_cost: Callable[[ProblemT, PlanT, Stated], str | None] = lambda problem, plan, stated: None

    def read(self, problem: ProblemT, text: str, origin: int | None = None) -> Submission[PlanT]:
        if _JSON_OBJECT.match(text):
            return self._read_object(problem, _parse_object(text), origin)
        if (listed := _parse_list(text)) is not None:
            return Submission(self.from_json(problem, listed, origin))
        return self._read_text(problem, _filled_lines(text), origin)

    def _read_object(self, problem: ProblemT, found: dict[str, Any], origin: int | None) -> Submission[PlanT]:
        plan = found["plan"]
        if plan is None and found.get("status") == "unknown":
            raise ScenarioError(_NO_ANSWER)
        if plan is None or (isinstance(plan, str) and _NO_PLAN.fullmatch(plan.lower())):
            return Submission(None)
        cost = _first_stated(found, ("cost_exact", *self.vocabulary.cost_words))
        return Submission(self.from_json(problem, plan, origin), cost, _first_stated(found, ("length",)))

    def _read_text(self, problem: ProblemT, lines: list[Line], origin: int | None) -> Submission[PlanT]:
        if not lines:
            raise ScenarioError("the file is empty")
        status = next((found[1] for line in lines if (found := _OUR_STATUS.match(line.text))), "")
        if status == "unknown":
            raise ScenarioError(_NO_ANSWER)
        if status.startswith("infeasible"):
            return Submission(None)
        if status:  # from the solver's name on, our summary is about the search and not the plan
            end = next((at for at, line in enumerate(lines) if line.text.startswith("solver:")), None)
            lines = lines[:end]

        stated: dict[str, Stated] = {}
        rest = []
        for line in lines:
            if figures := self.vocabulary.statements(line.text):
                stated |= figures  # of running totals, the last is the total
            else:
                rest.append(line)
        denial = next((line for line in rest if _NO_PLAN.fullmatch(line.text)), None)
        if denial is None:
            try:
                plan = self.from_lines(problem, rest, origin)
            except ScenarioError:
                if any(_NO_PLAN_IN_PROSE.fullmatch(line.text[:_LONGEST_SENTENCE]) for line in rest):
                    return Submission(None)
                raise
            return Submission(plan, stated.get("cost"), stated.get("length"))
        try:
            self.from_lines(problem, [line for line in rest if line is not denial], origin)
        except ScenarioError:
            return Submission(None)
        raise denial.error("this says that there is no plan, but the file also holds one")


def _filled_lines(text: str) -> list[Line]:
    lines = text.lower().splitlines()
    if len(lines) > MAX_LINES:
        raise ScenarioError(f"the file has more than the limit of {MAX_LINES:,} lines")
    bare = (_COMMENT.sub("", line).strip() for line in lines)
    return [Line(number, line) for number, line in enumerate(bare, start=1) if line]


def _parse_object(text: str) -> dict[str, Any]:
    try:
        found: dict[str, Any] = json.loads(text)
    except json.JSONDecodeError as error:
        raise ScenarioError(f"line {error.lineno}: this is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise ScenarioError("the JSON is nested too deep, or has a number that is too long") from None
    if "plan" not in found:
        raise ScenarioError("the JSON object has no key 'plan'")
    return found


def _parse_list(text: str) -> list[object] | None:
    try:
        found = json.loads(text)
    except (RecursionError, ValueError):
        return None
    return found if isinstance(found, list) else None


def _first_stated(found: dict[str, Any], keys: Sequence[str]) -> Stated | None:
    return next((Stated.read(str(found[key])) for key in keys if found.get(key) is not None), None)
