"""The model of every plan as MPS or LP."""

from ....adapters.outputs.linear_files import lp_lines, mps_lines
from ....core.model_files import ModelText, Subject
from ..linear import Spelling, linear_text, refusals_reworded
from .export import plain_model

_LEGEND = (
    "drive7_c4_l2_s0_t5_s3_t9 says that a truck of 4 seats, 2 of them taken, ends stop 0 on turn 5 "
    "and stop 3 on turn 9. Where wheelchair places count, they follow the seats, as in c4x2_l2x1. "
    "Stops count from 0: the groups, the shelters, then the trucks' other starts."
)


def mps(subject: Subject) -> ModelText:
    return _written(subject, mps_lines)


def lp(subject: Subject) -> ModelText:
    return _written(subject, lp_lines)


def _written(subject: Subject, spell: Spelling) -> ModelText:
    with refusals_reworded():
        model = plain_model(subject.compiled, subject.horizon)
    return linear_text(model, subject, _LEGEND, spell)
