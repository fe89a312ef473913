"""The table of each kind's words."""

from ...core.deferred import DeferredTable
from .words import View


def _rescue() -> View:
    from .rescue import VIEW

    return VIEW


def _evacuation() -> View:
    from .evacuation import VIEW

    return VIEW


def _convoy() -> View:
    from .convoy import VIEW

    return VIEW


def _parking() -> View:
    from .parking import VIEW

    return VIEW


def _route() -> View:
    from .route import VIEW

    return VIEW


WORDS = DeferredTable(rescue=_rescue, evacuation=_evacuation, convoy=_convoy, parking=_parking, route=_route)


def view_of(kind: str) -> View:
    return WORDS[kind]
