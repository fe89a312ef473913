"""What messages, timetables and maps call a group, a truck or a shelter."""


def title(noun: str, number: int, name: str | None) -> str:
    """Numbers count from 0, as in a plan."""
    return f"{noun} {number} ({name})" if name else f"{noun} {number}"
