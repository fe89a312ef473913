from datetime import datetime, time, timedelta

import pytest
from pydantic import TypeAdapter

from emberplan.core.errors import FieldError
from emberplan.domains.evacuation.clock import (
    Clock,
    TurnOrTime,
    clock_of,
    require_plain_turn,
    time_at,
    turn_of,
)

clock, when = TypeAdapter(Clock).validate_python, TypeAdapter(TurnOrTime).validate_python


def test_a_time_of_day_is_read_as_typed_or_stored():
    typed = ["15:50", " 3:50 pm", "3:50PM", "3.50 p.m.", "1550", "1550 hrs", "15h50", "15.50", "15:50:00"]
    stored = [time(15, 50), "15:49:59.999000", datetime(1899, 12, 31, 15, 50), timedelta(minutes=950)]
    assert {clock(one) for one in (*typed, *stored)} == {950 * 60}
    assert list(map(clock, ["12:10 am", "12 pm", "noon", "24:00", "00:00:30"])) == [
        600,
        43_200,
        43_200,
        0,
        30,
    ]


@pytest.mark.parametrize("value", ["350", "15", "15.5", "25:00", "15:60", "15:50 pm", "15:50Z", "", 950])
def test_what_is_no_clear_time_is_refused(value):
    with pytest.raises(ValueError, match="time of day"):
        clock(value)


@pytest.mark.parametrize(
    ("value", "at", "down", "up"),
    [
        ("20", "15:50", 20, 20),
        ("16:20:30", "15:50", 30, 31),
        ("00:10", "23:50", 20, 20),
        ("0630", "06:00", 30, 30),
        ("15:40", "15:50", 0, 0),
        ("23:50", "00:10", 0, 0),
        ("2:00 am", "15:50", 610, 610),
    ],
)
def test_a_time_becomes_a_turn_on_the_safe_side(value, at, down, up):
    assert [turn_of(when(value), clock(at), 60, rounds_up=side) for side in (False, True)] == [down, up]


def test_a_doubtful_time_or_turn_is_refused():
    with pytest.raises(ValueError, match="'clock'"):
        turn_of(when("16:20"), None, 60, rounds_up=True)
    with pytest.raises(ValueError, match="am or pm"):
        turn_of(when("4:20"), clock("15:50"), 60, rounds_up=True)
    with pytest.raises(ValueError, match="16:20"):
        require_plain_turn(1620, clock("15:50"), 60)
    require_plain_turn(1620, clock("15:50"), 1)
    with pytest.raises(ValueError, match="greater than or equal to 0"):
        when("-1")


def test_a_dated_start_sets_the_clock_in_its_own_zone():
    start = datetime.fromisoformat("2024-08-09T15:50-07:00")
    assert clock_of(None, start) == clock_of(clock("15:50"), start) == clock("15:50")
    with pytest.raises(FieldError, match=r"22:50.*15:50"):
        clock_of(clock("22:50"), start)


def test_a_time_is_written_with_its_day():
    times = [time_at(clock("23:50"), seconds * 1000) for seconds in (0, 30, 1200, 87_600, -86_400)]
    assert times == ["23:50", "23:50:30", "00:10 next day", "00:10 2 days later", "23:50 the day before"]
