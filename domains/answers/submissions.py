"""Takes an answer apart into its plan, or its claim that there is none, and the figures that it states."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, Generic, TypeVar

from ...core.errors import ScenarioError
from .statements import Stated, Vocabulary
from .tokens import Line, text_lines

ProblemT = TypeVar("ProblemT")
PlanT = TypeVar("PlanT")

_LONGEST_SENTENCE = 500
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
_LEFT_BEHIND = re.compile(r"(?:(?:people|persons?)(?: \d+)? (?:is |are )?)?(?:left[ -]behind\b|lost ?:)")
_NOBODY = re.compile(r"[^:]*: *(?:nobody|no one|none)\.?")
_LOSS = re.compile(r"\blost[ :=]+(\d{1,12})\.?$")
_NO_ANSWER = "this is the output of a solver that stopped with no plan and no proof"


@dataclass(frozen=True)
class Submission(Generic[PlanT]):
    plan: PlanT | None  # None says that no plan exists
    cost: Stated | None = None
    length: Stated | None = None
    claims: Mapping[str, Any] = field(default_factory=dict)  # the other keys of a result
    is_replanned: bool = False  # part of it is history
    problem: Any = None  # where its numbers speak of the scenario with its groups divided in another way

    @property
    def is_ranked(self) -> bool:
        return not self.is_replanned and self.problem is None


@dataclass(frozen=True, kw_only=True)
class PlanReader(Generic[ProblemT, PlanT]):
    """A kind's part in reading answers.

    Both functions take the origin of coordinates last: 0, 1, or None to infer it. They raise ScenarioError
    for what cannot be read, and IllegalPlanError for a broken rule that the plan's type cannot express.
    """

    vocabulary: Vocabulary
    from_lines: Callable[[ProblemT, Sequence[Line], int | None], PlanT]  # statements are already taken out
    # A JSON list as we write it. After None its items are read as lines, as other JSON values are.
    from_list: Callable[[ProblemT, list[Any], int | None], PlanT | None] = lambda problem, items, origin: None
    # Why a stated cost may differ from the true score of a legal plan.
    hint_at_cost: Callable[[ProblemT, PlanT, Stated], str | None] = lambda problem, plan, stated: None

    def read(self, problem: ProblemT, text: str, origin: int | None = None) -> Submission[PlanT]:
        found = _parse_json(text)
        if isinstance(found, dict):
            return self._read_object(problem, found, origin)
        if isinstance(found, list):
            return Submission(self._read_value(problem, found, origin))
        return self._read_text(problem, text_lines(text), origin)

    def _read_object(self, problem: ProblemT, found: dict[str, Any], origin: int | None) -> Submission[PlanT]:
        if "plan" not in found:
            raise ScenarioError("the JSON object has no key 'plan'")
        plan = found["plan"]
        if isinstance(claim := found.get("claim"), dict):  # a certificate
            about = found.get("scenario")
            found = {"horizon": about.get("horizon") if isinstance(about, dict) else None} | claim | found
        if plan is None and found.get("status") == "unknown":
            raise ScenarioError(_NO_ANSWER)
        if plan is None or (isinstance(plan, str) and _NO_PLAN.fullmatch(plan.lower())):
            return Submission(None, claims=found)
        cost = _first_stated(found, ("cost_exact", *self.vocabulary.cost_words))
        length = _first_stated(found, ("length",))
        return Submission(self._read_value(problem, plan, origin), cost, length, found)

    def _read_value(self, problem: ProblemT, value: object, origin: int | None) -> PlanT:
        if isinstance(value, dict):
            value = [f"{key}: {_as_text(part)}" for key, part in value.items()]
        items = value.splitlines() if isinstance(value, str) else value
        if not isinstance(items, list):
            raise ScenarioError("'plan' must be a list")
        if (plan := self.from_list(problem, items, origin)) is not None:
            return plan
        try:
            lines = [Line(at, _as_text(item).lower()) for at, item in enumerate(items, start=1)]
            return self.from_lines(problem, lines, origin)
        except ScenarioError as error:
            raise ScenarioError(f"in 'plan': {re.sub('^line ', 'item ', str(error))}") from None

    def _read_text(self, problem: ProblemT, lines: list[Line], origin: int | None) -> Submission[PlanT]:
        if not lines:
            raise ScenarioError("the file is empty")
        status = next((found[1] for line in lines if (found := _OUR_STATUS.match(line.text))), "")
        if status == "unknown":
            raise ScenarioError(_NO_ANSWER)
        if status.startswith("infeasible"):
            return Submission(None)
        if status:  # our summary goes on to the search, which is not the plan
            lines = list(takewhile(lambda line: not line.text.startswith("solver:"), lines))

        stated: dict[str, Stated] = {}
        rest = []
        for line in lines:
            if figures := self.vocabulary.statements(line.text):
                stated |= figures  # of running totals, the last is the total
            elif not _LEFT_BEHIND.match(line.text):
                rest.append(line)
            elif _NOBODY.fullmatch(line.text):
                stated["lost"] = Stated.read("0")
            elif (loss := _LOSS.search(line.text)) and loss.start():  # other numbers may count or name people
                stated["lost"] = Stated.read(loss[1])
        denial = next((line for line in rest if _NO_PLAN.fullmatch(line.text)), None)
        if denial is None:
            try:
                plan = self.from_lines(problem, rest, origin)
            except ScenarioError:
                if any(_NO_PLAN_IN_PROSE.fullmatch(line.text[:_LONGEST_SENTENCE]) for line in rest):
                    return Submission(None)
                raise
            claims = {"status": status} | ({"lost": stated["lost"].text} if "lost" in stated else {})
            return Submission(plan, stated.get("cost"), stated.get("length"), claims)
        try:
            self.from_lines(problem, [line for line in rest if line is not denial], origin)
        except ScenarioError:
            return Submission(None)
        raise denial.error("this says that there is no plan, but the file also holds one")


def _parse_json(text: str) -> object:
    """None for other text. A typed plan may begin like a list, but only JSON begins like an object."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        fault = f"line {error.lineno}: this is not valid JSON: {error.msg}"
    except (RecursionError, ValueError):
        fault = "the JSON is nested too deep, or has a number that is too long"
    if _JSON_OBJECT.match(text):
        raise ScenarioError(fault)
    return None


def _as_text(item: object) -> str:
    return item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)


def _first_stated(found: dict[str, Any], keys: Sequence[str]) -> Stated | None:
    return next((Stated.read(str(found[key])) for key in keys if found.get(key) is not None), None)
